#pragma once

#include "core/plan/planner.h"
#include "core/verify/verifier.h"

namespace stowage {

// A plan that has been verified, which is the only kind that is shown or written. Any faults that it has are the user's
// (colliding pins) or the file's (recorded offsets). A planner's own mistake is an error instead.
class Solution {
public:
    static Result<Solution> verified(std::shared_ptr<const Problem> problem, const Planner& planner, Plan plan);

    const Problem& problem() const { return *m_problem; }
    const Planner& planner() const { return *m_planner; }
    const Plan& plan() const { return m_plan; }
    const std::vector<Fault>& faults() const { return m_faults; }

    Bytes total() const { return m_plan.total(); }
    Placement placementOf(ItemId item) const { return m_plan.placementOf(m_problem->items[item]); }

    // A plan with overlaps has no bound, since it can be smaller than any valid plan.
    std::optional<Bytes> lowerBound() const;
    Bytes lowerBoundOf(std::size_t pool) const;  // `pool` is a position in Problem::pools.
    bool isOptimal() const;

    // Describes the first `most` faults, and counts the rest.
    std::vector<std::string> describeFaults(std::size_t most) const;

    // Fails if pins collide. Such a plan may be shown, but not exported.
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

// Does the same as solve, but also fails if pins collide.
Result<Solution> solveUsably(const std::shared_ptr<const Problem>& problem, const Planner& planner,
                             const PlanContext& context = {});
// Lowers the document, and plans it with the planner that its options name, or with the default one.
Result<Solution> solve(Document document, const PlanContext& context = {});

}  // namespace stowage
