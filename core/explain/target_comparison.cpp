#include "core/explain/target_comparison.h"

#include "core/lower/option_change.h"

namespace stowage {
namespace {

Result<TargetTrial> tryTarget(Document document, const micro::Target& target, TargetPlans plans,
                              const PlanContext& context) {
    auto change = changeOptions(document, withTarget(document.options, std::string(target.id)));
    if (!change) return fail(change.error());
    applyEdit(document, std::move(change->edit));
    auto built = buildProblem(std::move(document));
    if (!built) return fail(built.error());
    const auto problem = std::make_shared<const Problem>(std::move(*built));

    auto asLoaded = solve(problem, runtimePlannerFor(*problem), context);
    if (!asLoaded) return fail(asLoaded.error());
    TargetTrial trial{&target, std::move(*asLoaded)};
    if (plans == TargetPlans::AsLoaded || !wholeArenaOf(*problem)) return trial;
    return solve(problem, defaultPlanner(), context).map([&](Solution best) {
        trial.best = std::move(best);
        return std::move(trial);
    });
}

}  // namespace

Result<std::vector<TargetTrial>> compareTargets(const Document& document, TargetPlans plans,
                                                const PlanContext& context) {
    std::vector<TargetTrial> trials;
    if (document.tfliteModels.empty()) return trials;
    for (const micro::Target& target : micro::targets()) {
        auto trial = tryTarget(document, target, plans, context);
        if (!trial) return fail(trial.error());
        trials.push_back(std::move(*trial));
    }
    return trials;
}

}  // namespace stowage
