#pragma once

#include <cstdint>
#include <ostream>

namespace stowage::test {

// What the writer of a snapshot knows about it.
struct SnapshotTruth {
    std::size_t blocks = 0;
    std::int64_t peakLive = 0;
    std::int64_t peakReserved = 0;
};

struct SnapshotShape {
    std::size_t allocations = 0;
    std::size_t forgotten = 0;  // This many allocations precede the first event that the ring buffer has kept.
    int framesInStack = 60;
    int protocol = 4;
    std::uint64_t seed = 1;
};

// Writes a PyTorch memory snapshot of a seeded training run against a caching allocator: about 1 KB an allocation.
SnapshotTruth writeSnapshot(std::ostream& out, const SnapshotShape& shape);

}  // namespace stowage::test
