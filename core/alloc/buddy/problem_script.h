#pragma once

#include "core/alloc/buddy/script.h"
#include "core/lower/problem.h"

#include <functional>
#include <stop_token>

// A problem's lifetimes as an allocator would meet them at run time.
namespace stowage {

struct RuntimeRequest {
    Step step = 0;
    bool frees = false;  // A step's allocations come before it runs, and its frees after.
    BlockId block{};

    auto operator<=>(const RuntimeRequest&) const = default;
};

// Of the blocks that take room, in order.
std::vector<RuntimeRequest> runtimeRequestsOf(const Problem& problem, PoolId pool);

// The document's choices. Where it makes none: the largest unit that divides every size, but at least the alignment
// and a thousandth of the mean size; trimming; and as many levels as there can be, which gives the same offsets as any
// number that is enough. Fails on an alignment that the unit cannot honour.
Result<BuddyConfig> buddyConfigFor(const Problem& problem, PoolId pool);

struct DrivenScript {
    BuddyScript script;
    std::vector<RuntimeRequest> arrivals;  // One for each request.
};

// For the pool with the most bytes. Unless the document gives the levels, it has the fewest that serve every request.
Result<DrivenScript> scriptOf(const Problem& problem);

// Gives `place` each block's offset. Fails, naming the tensor, when the space is full.
Status serve(const Problem& problem, std::span<const RuntimeRequest> arrivals, const BuddyConfig& config,
             const std::function<void(BlockId, Bytes)>& place, const std::stop_token& stop = {});

}  // namespace stowage
