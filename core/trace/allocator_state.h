#pragma once

#include "core/lower/problem.h"

// What the real allocator held. These functions look only at the pool and the steps that are planned, and take what-ifs
// into account. They return nothing without a trace, or for a predicted run.
namespace stowage {

std::vector<const TracedDevice*> plannedDevices(const Problem& problem);

// Sums the reserved bytes of the planned devices. The peak is 0 if no device records them.
Profile reservedBytes(const Problem& problem);

struct DeviceFailure {
    const TracedDevice* device = nullptr;
    const OutOfMemory* request = nullptr;
};

// Returns the out-of-memory events, in the order of their steps.
std::vector<DeviceFailure> failuresOf(const Problem& problem);

struct FreeBlock {
    Bytes size = 0;
    SegmentOwner owner;
};

struct AllocatorState {
    Bytes reserved = 0;
    Bytes free = 0;                    // The reserved bytes that no block takes.
    Bytes rounding = 0;                // The part of `free` that is lost to rounding up the live blocks.
    std::optional<Bytes> largestFree;  // This is known only if the trace records segments.
    std::vector<BlockId> splitters;    // Live blocks that are smaller than the free bytes around them, the worst first.
    std::vector<FreeBlock> freeBlocks;  // These are known only if the trace records segments.
};

// Describes one device, or all planned devices together, if the reserved bytes are recorded. O(n).
std::optional<AllocatorState> allocatorStateAt(const Problem& problem, Step step, const TracedDevice* only = nullptr);

}  // namespace stowage
