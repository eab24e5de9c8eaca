#pragma once

#include "core/verify/verifier.h"
#include "core/plan/planner.h"

namespace stowage {

// A plan that the verifier has seen: the only kind that is shown or written. Its faults, if any, are the user's own
// (colliding pins) or the file's (recorded offsets); a planner's mistake never gets this far.
class Solution {
public:
    static Result<Solution> verified(std::shared_ptr<const Problem> problem, const Planner& planner, Plan plan);

    const Problem& problem() const { return *m_problem; }
    const Planner& planner() const { return *m_planner; }
    const Plan& plan() const { return m_plan; }
    const std::vector<Fault>& faults() const { return m_faults; }

    Bytes total() const { return m_plan.total(); }
    Placement placementOf(ItemId item) const { return m_plan.placementOf(m_problem->items[item]); }

    // Overlaps void the bound: such a plan can be smaller than any valid one.
    std::optional<Bytes> lowerBound() const;
    Bytes lowerBoundOf(std::size_t pool) const;  // By its position in Problem::pools.
    bool isOptimal() const;

    // The first `most` faults in words, and then a count of the rest.
    std::vector<std::string> describeFaults(std::size_t most) const;

    // Colliding pins make a plan fit to look at, but not to hand on.
    Status checkUsable() const;

private:
    Solution() = default;

    std::shared_ptr<const Problem> m_problem;
    const Planner* m_planner = nullptr;
    Plan m_plan;
    std::vector<Fault> m_faults;
};

Result<Solution> solve(const std::shared_ptr<const Problem>& problem, const Planner& planner,
                       const PlanContext& context = {});

// Also fails where pins collide: see Solution::checkUsable.
Result<Solution> solveUsably(const std::shared_ptr<const Problem>& problem, const Planner& planner,
                             const PlanContext& context = {});
// Lowers the document first, and uses the planner that it wants.
Result<Solution> solve(Document document, const PlanContext& context = {});

}  // namespace stowage
