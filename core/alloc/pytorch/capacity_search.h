#pragma once

#include "core/alloc/pytorch/caching_allocator.h"
#include "core/alloc/workload.h"

namespace stowage {

struct ByteRange {
    Bytes low = 0;
    Bytes high = 0;

    bool operator==(const ByteRange&) const = default;
};

struct CapacityNeeds {
    Bytes peakReserved = 0;  // On a device without a limit.
    // A larger device can fail where a smaller one gets through, because the cache is emptied at other times. The range
    // runs from the least capacity that serves every call to the least that lies above every failure.
    ByteRange leastCapacity;
    bool isSampled = false;  // Some capacities were not tried, because the run is too long for that.
};

// Tries every capacity that gives a different run, or as many as about `mostCalls` calls allow. The setup's own
// capacity is ignored. If a stop is requested, the result means nothing.
CapacityNeeds findCapacityNeeds(const Workload& workload, CachingAllocator::Setup setup, std::size_t mostCalls,
                                const std::stop_token& stop = {});

// Returns whether every call is served on a device of the setup's capacity.
bool getsThrough(const Workload& workload, const CachingAllocator::Setup& setup);

}  // namespace stowage
