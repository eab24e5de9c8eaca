#include "core/verify/solution.h"

#include "core/base/text.h"
#include "core/plan/budget.h"
#include "core/plan/runtime_layout.h"
#include "core/verify/execution.h"

namespace stowage {
namespace {

// A search that was cut short must not end up worse than the model as it is.
void keepRuntimePlanIfSmaller(const std::shared_ptr<const Problem>& problem, Plan& plan) {
    const auto own = solveTrial(problem, runtimePlannerFor(*problem));
    if (!own || !own->faults().empty() || own->total() >= plan.total()) return;
    plan.arenas = own->plan().arenas;
    plan.placements = own->plan().placements;
}

}  // namespace

Result<Solution> Solution::verified(std::shared_ptr<const Problem> problem, const Planner& planner, Plan plan) {
    const auto rejected = [&](std::string_view why) {
        return fail("the {} planner made an invalid plan, which is a bug in Stowage: {}", planner.id, why);
    };
    Solution solution;
    solution.m_given = problem;
    if (plan.restated) problem = std::exchange(plan.restated, nullptr);
    if (plan.placements.size() != problem->blocks.size()) return rejected("it does not place every tensor");
    const auto isPinned = [&](ItemId item) { return problem->blocks[problem->items[item].block].pin.has_value(); };
    solution.m_faults = verify(*problem, plan);
    for (const Fault& fault : solution.m_faults) {
        const bool betweenPins = fault.other && isPinned(fault.item) && isPinned(*fault.other);
        if (!betweenPins && !planner.traits.showsRecordedLayout) return rejected(describe(fault, *problem, plan));
    }
    if (solution.m_faults.empty()) {
        if (const Status ran = verifyExecution(*problem, plan); !ran) return rejected(ran.error().message);
    }
    solution.m_problem = std::move(problem);
    solution.m_planner = &planner;
    solution.m_plan = std::move(plan);
    solution.m_boundHolds = solution.possibleRivals().empty();
    return solution;
}

std::optional<Bytes> Solution::lowerBound() const {
    if (std::ranges::find(m_faults, Fault::Kind::Overlap, &Fault::kind) != m_faults.end()) return std::nullopt;
    Bytes bound = 0;
    for (std::size_t pool = 0; pool < m_problem->pools.size(); ++pool) bound += lowerBoundOf(pool);
    return bound;
}

Bytes Solution::lowerBoundOf(std::size_t pool) const {
    return m_plan.provedBounds.empty() ? m_problem->pools[pool].lowerBound : m_plan.provedBounds[pool];
}

bool Solution::boundExceedsCapacity() const {
    std::vector<Arena> least;
    least.reserve(m_problem->pools.size());
    for (const Pool& pool : m_problem->pools) least.push_back({pool.id, lowerBoundOf(least.size())});
    return exceedsCapacity(*m_problem, least);
}

std::vector<const Planner*> Solution::possibleRivals() const {
    std::vector<const Planner*> rivals;
    const auto bound = lowerBound();
    if (!bound) return rivals;
    for (const Planner& planner : planners()) {
        if (&planner != m_planner && planner.mayGetBelow && planner.mayGetBelow(*m_given, *bound))
            rivals.push_back(&planner);
    }
    const bool givenBoundIsOther =
        m_given != m_problem && (m_given->pools.size() > 1 || stowage::lowerBoundOf(*m_given) < *bound);
    if (givenBoundIsOther) rivals.push_back(&defaultPlanner());
    return rivals;
}

void Solution::compareWithRivals(const PlanContext& context) {
    if (m_boundHolds || !(meetsBound() || boundExceedsCapacity())) return;
    const PlanContext quiet{.stop = context.stop,
                            .threads = context.threads,
                            .search = {.seed = context.search.seed, .effort = context.search.effort}};
    m_boundHolds = true;
    for (const Planner* planner : possibleRivals()) {
        const auto other = solveTrial(m_given, *planner, quiet);
        if (!other && other.error().cancelled) m_boundHolds = false;
        if (!other) continue;
        const bool fitsInstead = boundExceedsCapacity() && !exceedsCapacity(other->problem(), other->plan().arenas);
        const bool doesBetter = other->total() < lowerBound() || fitsInstead;
        const bool mayYetDoBetter = planner->traits.searches && other->lowerBound() < lowerBound();
        if (doesBetter || mayYetDoBetter) m_boundHolds = false;
        if (doesBetter && (!m_rival || other->total() < m_rival->total))
            m_rival = {planner, other->total(), !other->lowerBound()};
    }
}

std::vector<std::string> Solution::describeFaults(std::size_t most) const {
    std::vector<std::string> lines;
    for (const Fault& fault : firstFew(m_faults, most)) lines.push_back(describe(fault, *m_problem, m_plan));
    if (m_faults.size() > most) lines.push_back("and " + counted(m_faults.size() - most, "more fault"));
    return lines;
}

Status Solution::checkUsable() const {
    if (m_faults.empty() || m_planner->traits.showsRecordedLayout) return {};
    return fail("pins collide: {}", describe(m_faults.front(), *m_problem, m_plan));
}

Result<Solution> solveTrial(const std::shared_ptr<const Problem>& problem, const Planner& planner,
                            const PlanContext& context) {
    if (planner.appliesTo && !planner.appliesTo(*problem) && !problem->items.empty())
        return fail("the {} planner does not apply: {}", planner.id, planner.refusal);
    auto plan = runPlanner(planner, *problem, context);
    if (!plan) return fail(plan.error());
    if (problem->runtime && planner.traits.searches) keepRuntimePlanIfSmaller(problem, *plan);
    return Solution::verified(problem, planner, std::move(*plan));
}

Result<Solution> solve(const std::shared_ptr<const Problem>& problem, const Planner& planner,
                       const PlanContext& context) {
    auto solution = solveTrial(problem, planner, context);
    if (solution) solution->compareWithRivals(context);
    return solution;
}

Result<Solution> solveUsably(const std::shared_ptr<const Problem>& problem, const Planner& planner,
                             const PlanContext& context) {
    auto solution = solve(problem, planner, context);
    if (const Status usable = solution.and_then(&Solution::checkUsable); !usable) return fail(usable.error());
    return solution;
}

Result<Solution> solve(Document document, const PlanContext& context) {
    return buildProblem(std::move(document)).and_then([&](Problem built) {
        const auto problem = std::make_shared<const Problem>(std::move(built));
        return chosenPlanner(*problem).and_then(
            [&](const Planner* planner) { return solve(problem, *planner, context); });
    });
}

}  // namespace stowage
