#pragma once

#include "core/order/workload.h"

#include <stop_token>

namespace stowage::order {

// Counted in looks at a task, so that results do not depend on the machine.
struct Allowance {
    std::int64_t work = 0;
    std::stop_token stop;

    bool isSpent() const { return work <= 0 || stop.stop_requested(); }
};

struct Attempt {
    std::optional<Order> order;
    bool exhaustive = true;         // Without an order, there is then none below the next figure.
    Bytes leastRefused = maxBytes;  // The lowest peak that the limit turned away.
};

// Looks for an order whose peak is at most `limit`, by dynamic programming over the sets of finished tasks (Ahn et al.,
// "Ordering Chaos", 2020). Of the sets of each size it keeps the `width` with the fewest live bytes, so it is exact
// where that is all of them.
Attempt orderWithin(const Workload& workload, Bytes limit, std::size_t width, Allowance& allowance);

}  // namespace stowage::order
