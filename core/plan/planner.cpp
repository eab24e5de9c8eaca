#include "core/plan/planner.h"

#include "core/plan/planners/planners.h"

#include <thread>

namespace stowage {

unsigned threadsOf(const PlanContext& context) {
    return context.threads > 0 ? context.threads : std::max(std::thread::hardware_concurrency(), 1U);
}

std::vector<const Planner*> plannersFor(const Problem& problem) {
    std::vector<const Planner*> offered;
    for (const Planner& planner : planners()) {
        if (!planner.appliesTo || planner.appliesTo(problem)) offered.push_back(&planner);
    }
    return offered;
}

Result<const Planner*> findPlanner(std::string_view id) {
    const std::string wanted = lowerCased(trimmed(id));
    std::vector<std::string> ids;
    for (const Planner& planner : planners()) {
        if (planner.id == wanted) return &planner;
        ids.emplace_back(planner.id);
    }
    return fail("there is no planner {}; choose {}", inQuotes(id), listed(ids, "or"));
}

Result<const Planner*> chosenPlanner(const Problem& problem) {
    return choosePlanner(problem, problem.document.options.planner);
}

Result<const Planner*> choosePlanner(const Problem& problem, const std::optional<std::string>& wanted) {
    // A predicted run has no addresses, so it gets a static plan.
    if (wanted && !(problem.capabilities.isPrediction && wanted == recordedPlanner().id)) return findPlanner(*wanted);
    if (problem.runtime) return &runtimePlannerFor(problem);
    return isFullyRecorded(problem) ? &recordedPlanner() : &defaultPlanner();
}

}  // namespace stowage
