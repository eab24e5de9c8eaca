#pragma once

#include "core/order/task_graph.h"

#include <stop_token>

namespace stowage::order {

// Work is counted in visits to tasks, so that results do not depend on the machine.
struct SearchBudget {
    std::int64_t work = 0;
    std::stop_token stop;

    bool isSpent() const { return work <= 0 || stop.stop_requested(); }
};

struct BeamResult {
    std::optional<TaskOrder> order;
    bool exhaustive = true;         // The beam dropped nothing, so a failure proves `leastRefused` a lower bound.
    Bytes leastRefused = maxBytes;  // The lowest peak that exceeded the limit.
};

// Looks for an order whose peak is at most `limit`, by dynamic programming over the sets of finished tasks (Ahn et al.,
// "Ordering Chaos", 2020). Of the sets of each size, it keeps only the `width` with the fewest live bytes.
BeamResult orderWithin(const TaskGraph& graph, Bytes limit, std::size_t width, SearchBudget& budget);

}  // namespace stowage::order
