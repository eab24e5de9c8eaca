#pragma once

#include "core/order/least_peak.h"

namespace stowage::order {

// Each pool has an arena of its own, so with several pools an order is as good as the sum of their peaks. `pools` has a
// graph for each pool, all with the same tasks. The search starts from the best of `candidates` and of each pool's own
// best order. The result's bound is on that sum.
LeastPeak leastSumOfPeaks(std::span<const TaskGraph> pools, std::vector<TaskOrder> candidates, SearchBudget& budget);

}  // namespace stowage::order
