#pragma once

#include "core/alloc/workload.h"

#include <functional>

// A buddy space that serves a problem's lifetimes.
namespace stowage {

// Follows the document's options. The default unit is the largest that divides every size, but at least the alignment
// and a thousandth of the mean size. By default there are as many levels as there can be, which gives the same offsets
// as any number that is enough. Fails on an alignment that the unit cannot honour.
Result<BuddyConfig> buddyConfigFor(const Problem& problem, PoolId pool);

// Differs from buddyConfigFor in that the default is the fewest levels that serve every request.
Result<BuddyConfig> smallestBuddyConfigFor(const Problem& problem, PoolId pool);

// Gives `place` the offset of each block of the pool. Fails, naming the tensor, when the space is full.
Status servePool(const Problem& problem, PoolId pool, const BuddyConfig& config,
                 const std::function<void(BlockId, Bytes)>& place, const std::stop_token& stop = {});

}  // namespace stowage
