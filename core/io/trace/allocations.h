#pragma once

#include "core/io/trace/recording.h"

namespace stowage::trace {

// One block, from its allocation to its free.
struct Allocation {
    const Event* event = nullptr;  // Its allocation, or else the last entry that mentions it.
    Lifetime life;
    Bytes offset = 0;
    std::optional<StackId> stack;
    std::optional<StackId> freeStack;
    std::optional<Step> freeRequested;
    Labels labels;
    bool allocMissing = false;
    bool freeMissing = false;
};

// Counts the blocks whose lifetimes had to be inferred, because the trace lacks one of their events.
struct MissingEvents {
    std::size_t allocs = 0;  // Blocks that are older than the trace do not count.
    std::size_t frees = 0;
    std::size_t completions = 0;
};

// Pairs the allocations and frees among one device's `steps`. The offsets are left for the caller to fill in.
std::vector<Allocation> matchAllocations(const RecordedDevice& device, std::span<const Event> events,
                                         std::span<const Step> steps, MissingEvents& missing,
                                         const std::function<void()>& onEvent);

// Shortens each block that lacks an event until it overlaps no other. It needs the offsets. O(n log n).
void shortenOverlappingBlocks(std::span<Allocation> allocations);

}  // namespace stowage::trace
