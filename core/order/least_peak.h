#pragma once

#include "core/order/beam.h"

namespace stowage::order {

struct LeastPeak {
    TaskOrder order;
    Bytes bound = 0;  // No order has a lower peak.
};

// Searches whichever section has the highest peak, with ever wider beams, until that peak is proved to be the least or
// the budget is spent. Sections that need not change keep the given order.
LeastPeak leastPeakOf(const TaskGraph& graph, SearchBudget& budget);

}  // namespace stowage::order
