#pragma once

#include "core/plan/planner.h"
#include "core/verify/verifier.h"

namespace stowage {

// A planner that gets below a solution's lower bound, because it gives the tensors other lifetimes or shares their
// bytes by other rules.
struct Rival {
    const Planner* planner = nullptr;
    Bytes total = 0;
    bool overlaps = false;  // Only a file's own plan can have overlaps, as those of Arm's Vela compiler do by design.
};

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
    // meetsBound and boundExceedsCapacity ignore rivals and unknown sizes, so neither is a claim for the user: see
    // isOptimal and provedNotToFit in verdict.h.
    bool meetsBound() const { return m_faults.empty() && lowerBound() == total(); }
    bool boundExceedsCapacity() const;

    // Runs the planners that could get below the lower bound, if a claim would rest on that bound.
    void compareWithRivals(const PlanContext& context);
    // The bound holds if no other planner can get below it. If one might, this is false until compareWithRivals has
    // ruled that out.
    bool boundHolds() const { return m_boundHolds; }
    const std::optional<Rival>& rival() const { return m_rival; }

    // Describes the first `most` faults, and counts the rest.
    std::vector<std::string> describeFaults(std::size_t most) const;

    // Fails if pins collide. Such a plan may be shown, but not exported.
    Status checkUsable() const;

private:
    Solution() = default;

    std::vector<const Planner*> possibleRivals() const;

    std::shared_ptr<const Problem> m_given;  // The problem as it was before the planner restated it.
    std::shared_ptr<const Problem> m_problem;
    const Planner* m_planner = nullptr;
    Plan m_plan;
    std::vector<Fault> m_faults;
    bool m_boundHolds = false;
    std::optional<Rival> m_rival;
};

// Plans and verifies, but compares with no rival. This suits a trial of which only the total matters.
Result<Solution> solveTrial(const std::shared_ptr<const Problem>& problem, const Planner& planner,
                            const PlanContext& context = {});
// Plans, verifies, and compares with the rivals.
Result<Solution> solve(const std::shared_ptr<const Problem>& problem, const Planner& planner,
                       const PlanContext& context = {});

// Does the same as solve, but also fails if pins collide.
Result<Solution> solveUsably(const std::shared_ptr<const Problem>& problem, const Planner& planner,
                             const PlanContext& context = {});
// Lowers the document, and plans it with the planner that its options name, or with the default one.
Result<Solution> solve(Document document, const PlanContext& context = {});

}  // namespace stowage
