// Exact search on a whole partition. The target search sets the capacity to the goal; the descending search sets it a
// little below the incumbent. When either proves a capacity impossible, the lower bound rises.
#include "core/plan/search/restarting_search.h"
#include "core/plan/search/strategy.h"

namespace stowage::search {
namespace {

class TargetSearch : public Strategy {
public:
    TargetSearch(const Subproblem& subproblem, Rng rng, bool descends)
        : m_subproblem(subproblem), m_rng(rng), m_descends(descends), m_search(subproblem.packing) {}

    std::string_view name() const override {
        return m_descends ? "exact search just below the best plan" : "exact search at the bound";
    }

    SearchResult advance(const Incumbent& incumbent, WorkBudget& budget) override {
        SearchResult result;
        while (budget.allowsMore() && !result.isConclusive(incumbent)) {
            const Bytes height = result.offsets ? result.height : incumbent.height;
            const Bytes goal = std::max(incumbent.goal, result.bound);
            if (goal >= height) break;
            const Bytes target = m_descends ? height : goal;
            if (target != m_target) m_search.resetNodeLimit();
            m_target = target;
            const Offsets* guide = result.offsets ? &*result.offsets : &incumbent.best;
            const Bytes capacity = m_descends ? stepDown(height, goal) : goal;
            // The best plan is a good guide to one that is a little lower, and a poor one to the goal.
            const bool guided = m_descends != m_rng.oneIn(4);
            const auto feasibility = m_search.attempt(capacity, guided ? guide : nullptr, m_rng, budget);
            if (feasibility == ExactSearch::Feasibility::Fits)
                result.offer(m_subproblem.packing, incumbent, m_search.offsets());
            if (feasibility == ExactSearch::Feasibility::Impossible)
                result.bound = alignUp(capacity + 1, m_subproblem.unit);
        }
        return result;
    }

private:
    // Half the steps are of one byte, since only those can prove the incumbent optimal.
    Bytes stepDown(Bytes height, Bytes goal) {
        const double fraction = m_rng.oneIn(2) ? 0 : m_rng.logUniform(0.02, 0.5);
        return height - 1 - static_cast<Bytes>(fraction * static_cast<double>(height - goal));
    }

    const Subproblem& m_subproblem;
    Rng m_rng;
    bool m_descends;
    RestartingSearch m_search;
    Bytes m_target = 0;
};

}  // namespace

std::unique_ptr<Strategy> makeTargetSearch(const Subproblem& subproblem, Rng rng, WorkerIndex /*index*/) {
    return std::make_unique<TargetSearch>(subproblem, rng, false);
}

std::unique_ptr<Strategy> makeDescendingSearch(const Subproblem& subproblem, Rng rng, WorkerIndex /*index*/) {
    return std::make_unique<TargetSearch>(subproblem, rng, true);
}

}  // namespace stowage::search
