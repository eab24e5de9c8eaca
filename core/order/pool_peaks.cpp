#include "core/order/pool_peaks.h"

#include <map>
#include <numeric>

namespace stowage::order {
namespace {

Bytes sumOf(const std::vector<Bytes>& bytes) {
    return std::accumulate(bytes.begin(), bytes.end(), Bytes{0});
}

// The start of an order. `live` and `peaks` have an entry for each pool.
struct Prefix {
    TaskOrder order;
    TaskSet done;
    std::vector<TaskId> ready;
    std::vector<Bytes> live;
    std::vector<Bytes> peaks;
};

// Dynamic programming over the sets of finished tasks, as in beam.h. One set can be reached with several combinations
// of peaks, so it keeps all those that no other is below in every pool (the Pareto front).
class ParetoBeam {
public:
    ParetoBeam(std::span<const TaskGraph> pools, Bytes limit, std::size_t width, SearchBudget& budget)
        : m_pools(pools), m_tasks(pools.front().tasks), m_limit(limit), m_width(width), m_budget(budget) {}

    // Every order reaches each pool's bound, so the peaks start there. That lets the limit cut off prefixes early.
    BeamResult run(const std::vector<Bytes>& bounds) {
        Prefix empty{.done = TaskSet(m_tasks.size()), .peaks = bounds};
        for (const TaskGraph& pool : m_pools) empty.live.push_back(pool.liveAtStart);
        for (const TaskId id : m_tasks.ids()) {
            if (m_tasks[id].predecessors.empty()) empty.ready.push_back(id);
        }
        std::vector<Prefix> level{std::move(empty)};
        for (std::size_t count = 0; count < m_tasks.size() && !level.empty(); ++count) {
            std::vector<Prefix> next;
            for (const Prefix& prefix : level) {
                if (m_budget.isSpent()) return {.exhaustive = false};
                expand(prefix, next);
            }
            level = pruned(std::move(next));
        }
        if (!level.empty()) m_result.order = std::move(level.front().order);
        return m_result;
    }

private:
    Prefix extended(Prefix prefix, TaskId task) const {
        for (std::size_t pool = 0; pool < m_pools.size(); ++pool) {
            const LiveChange change = m_pools[pool].changeBy(task, prefix.done);
            prefix.peaks[pool] = std::max(prefix.peaks[pool], prefix.live[pool] + change.during);
            prefix.live[pool] += change.remaining;
        }
        prefix.order.push_back(task);
        prefix.done.toggle(task);
        std::erase(prefix.ready, task);
        const auto isDone = [&](TaskId each) { return prefix.done.contains(each); };
        for (const TaskId later : m_tasks[task].successors) {
            if (std::ranges::all_of(m_tasks[later].predecessors, isDone)) prefix.ready.push_back(later);
        }
        m_budget.work -= 32 * std::ssize(m_pools) + std::ssize(prefix.order) / 16;
        return prefix;
    }

    // A task that raises no peak and leaves no pool fuller can run first in any order, so no other is then tried.
    void expand(const Prefix& prefix, std::vector<Prefix>& next) const {
        const auto firstChild = std::ssize(next);
        for (const TaskId task : prefix.ready) {
            Prefix child = extended(prefix, task);
            if (sumOf(child.peaks) > m_limit) continue;
            const bool isFree =
                child.peaks == prefix.peaks && std::ranges::equal(child.live, prefix.live, std::less_equal{});
            if (isFree) next.erase(next.begin() + firstChild, next.end());
            next.push_back(std::move(child));
            if (isFree) return;
        }
    }

    std::vector<Prefix> pruned(std::vector<Prefix> level) {
        std::ranges::stable_sort(level, {},
                                 [](const Prefix& each) { return std::pair(sumOf(each.peaks), sumOf(each.live)); });
        std::map<TaskSet, std::vector<std::vector<Bytes>>> fronts;
        std::vector<Prefix> kept;
        for (Prefix& prefix : level) {
            auto& front = fronts[prefix.done];
            const auto dominates = [&](const auto& peaks) {
                return std::ranges::equal(peaks, prefix.peaks, std::less_equal{});
            };
            if (std::ranges::any_of(front, dominates)) continue;
            if (kept.size() == m_width) {
                m_result.exhaustive = false;
                break;
            }
            front.push_back(prefix.peaks);
            kept.push_back(std::move(prefix));
        }
        return kept;
    }

    std::span<const TaskGraph> m_pools;
    const IdVector<TaskId, Task>& m_tasks;
    Bytes m_limit;
    std::size_t m_width;
    SearchBudget& m_budget;
    BeamResult m_result;
};

}  // namespace

LeastPeak leastSumOfPeaks(std::span<const TaskGraph> pools, std::vector<TaskOrder> candidates, SearchBudget& budget) {
    constexpr std::size_t widening = 4;
    const auto sumOfPeaks = [&](const TaskOrder& order) {
        Bytes sum = 0;
        for (const TaskGraph& pool : pools) sum += pool.peakOf(order);
        return sum;
    };
    std::vector<Bytes> bounds;
    for (const TaskGraph& pool : pools) {
        SearchBudget share{budget.work / (2 * std::ssize(pools)), budget.stop};
        LeastPeak alone = leastPeakOf(pool, share);
        bounds.push_back(alone.bound);
        candidates.push_back(std::move(alone.order));
    }
    budget.work /= 2;

    LeastPeak least{*std::ranges::min_element(candidates, {}, sumOfPeaks), sumOf(bounds)};
    for (std::size_t width = 1; least.bound < sumOfPeaks(least.order) && !budget.isSpent(); width *= widening) {
        BeamResult result = ParetoBeam(pools, sumOfPeaks(least.order) - 1, width, budget).run(bounds);
        if (result.order) least.order = std::move(*result.order);
        if (result.exhaustive) least.bound = sumOfPeaks(least.order);
    }
    return least;
}

}  // namespace stowage::order
