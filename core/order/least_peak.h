#pragma once

#include "core/order/beam.h"

namespace stowage::order {

struct LeastPeak {
    Order order;
    Bytes bound = 0;  // No order has a lower peak.
};

// Works on whichever stage has the highest peak, with ever wider beams, until that peak is proved or the allowance is
// spent. Stages that need not change keep the given order.
LeastPeak leastPeakOf(const Workload& workload, Allowance& allowance);

}  // namespace stowage::order
