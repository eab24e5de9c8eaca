#include "core/order/least_peak.h"

#include <queue>
#include <ranges>

namespace stowage::order {
namespace {

Order givenOrder(const Workload& workload) {
    Order order;
    order.reserve(workload.tasks.size());
    for (const TaskId task : workload.tasks.ids()) order.push_back(task);
    return order;
}

// Puts the tasks that are missing just before the first that needs them.
Order completed(const Workload& workload, Order partial) {
    const Order all = givenOrder(workload);
    partial.insert(partial.end(), all.begin(), all.end());
    Order order;
    TaskSet placed(workload.tasks.size());
    for (std::vector<TaskId> pending(partial.rbegin(), partial.rend()); !pending.empty();) {
        const TaskId task = pending.back();
        const auto& before = workload.tasks[task].before;
        const std::size_t size = pending.size();
        std::ranges::copy_if(std::views::reverse(before), std::back_inserter(pending),
                             [&](TaskId each) { return !placed.contains(each); });
        if (pending.size() > size) continue;
        pending.pop_back();
        if (placed.contains(task)) continue;
        placed.toggle(task);
        order.push_back(task);
    }
    return order;
}

// One branch after another. On graphs too wide for even one pass of the beam, it is all that there is.
Order depthFirstOrder(const Workload& workload) {
    Order ends = givenOrder(workload);
    std::erase_if(ends, [&](TaskId task) { return !workload.tasks[task].after.empty(); });
    return completed(workload, std::move(ends));
}

// The search for one stage's order. At each width it bisects the limit.
class StageSearch {
public:
    explicit StageSearch(const Stage& stage)
        : m_stage(stage),
          m_best(givenOrder(stage.workload)),
          m_givenPeak(stage.workload.peakOf(m_best)),
          m_peak(m_givenPeak) {
        if (Order deep = depthFirstOrder(stage.workload); stage.workload.peakOf(deep) < m_peak) {
            m_best = std::move(deep);
            m_peak = stage.workload.peakOf(m_best);
        }
    }

    Bytes peak() const { return m_peak; }

    // One attempt to get below the peak. There is no gain in going below `bound`, which it raises where it can.
    void advance(Bytes& bound, Allowance& allowance) {
        constexpr std::size_t widening = 4;
        m_worthTrying = std::max(m_worthTrying, bound);
        if (m_worthTrying >= m_peak) {
            m_width *= widening;
            m_worthTrying = bound;
            m_hasGained = false;
        }
        // Most widths gain nothing, and the mildest limit shows that at once.
        const Bytes limit = m_hasGained ? m_worthTrying + (m_peak - 1 - m_worthTrying) / 2 : m_peak - 1;
        Attempt attempt = orderWithin(m_stage.workload, limit, m_width, allowance);
        if (attempt.order) {
            m_best = std::move(*attempt.order);
            m_peak = m_stage.workload.peakOf(m_best);
            m_hasGained = true;
        } else {
            m_worthTrying = attempt.leastRefused;
            if (attempt.exhaustive) bound = std::max(bound, attempt.leastRefused);
        }
    }

    void appendTo(Order& order, Bytes overallPeak) const {
        for (const TaskId task : m_givenPeak <= overallPeak ? givenOrder(m_stage.workload) : m_best)
            order.push_back(m_stage.tasks[indexOf(task)]);
    }

private:
    const Stage& m_stage;
    Order m_best;
    Bytes m_givenPeak;
    Bytes m_peak;
    std::size_t m_width = 1;
    Bytes m_worthTrying = 0;  // Lower limits have failed at this width.
    bool m_hasGained = false;
};

}  // namespace

LeastPeak leastPeakOf(const Workload& workload, Allowance& allowance) {
    const std::vector<Stage> stages = stagesOf(workload);
    std::vector<StageSearch> searches(stages.begin(), stages.end());
    std::priority_queue<std::pair<Bytes, std::size_t>> highest;
    LeastPeak least;
    for (std::size_t index = 0; index < stages.size(); ++index) {
        highest.emplace(searches[index].peak(), index);
        least.bound = std::max(least.bound, stages[index].workload.floor());
    }
    while (!highest.empty() && highest.top().first > least.bound && !allowance.isSpent()) {
        const std::size_t index = highest.top().second;
        highest.pop();
        searches[index].advance(least.bound, allowance);
        highest.emplace(searches[index].peak(), index);
    }
    for (const StageSearch& search : searches) search.appendTo(least.order, highest.top().first);
    least.order = completed(workload, std::move(least.order));
    return least;
}

}  // namespace stowage::order
