#include "core/explain/headline.h"

#include "core/trace/diagnosis.h"
#include "core/verify/runtime_claims.h"
#include "core/verify/verdict.h"

namespace stowage {
namespace {

using HeadlineTone = Headline::Tone;

Headline headlineOfTarget(const Solution& solution) {
    const RuntimeNeeds& needs = *solution.problem().runtime;
    if (!needs.loads())
        return {fmt::format("This model does not load on {}.", printable(needs.target)), HeadlineTone::Bad};
    return {fmt::format("On {}, {} needs an arena of {}.", printable(needs.target),
                        isAsLoaded(solution) ? "the model as it is" : "the model with this plan inside",
                        describeWholeArena(solution))};
}

Headline headlineOfRun(const Solution& solution) {
    const Problem& problem = solution.problem();
    const std::string peak = formatBytes(problem.live.peak);
    if (problem.capabilities.isPrediction)
        return {fmt::format("This run would have about {} in use at its peak.", peak)};
    if (!isRecordedRun(solution))
        return {fmt::format("A static plan of this run would take {}, for {} in use at the peak.",
                            formatBytes(footprintOf(solution)), peak)};
    const std::vector<DeviceFailure> failures = failuresOf(problem);
    if (failures.empty())
        return {fmt::format("This run held {}, for {} in use at the peak.", formatBytes(footprintOf(solution)), peak)};
    constexpr Keywords<Diagnosis::Cause, 3> causes{
        {", more than was left", ", because its free memory was in pieces", ""}};
    return {
        fmt::format("This run ran out of memory when it asked for {}{}.", formatBytes(failures.front().request->size),
                    causes[diagnoseFailure(problem, failures.front()).cause]),
        HeadlineTone::Bad};
}

Headline headlineOfPlan(const Solution& solution) {
    const Problem& problem = solution.problem();
    const std::string subject = solution.planner().traits.showsRecordedLayout
                                    ? "The file's own plan"
                                    : fmt::format("The plan by {}", solution.planner().title);
    const std::string start = fmt::format("{} takes {} for {}", subject, formatBytes(footprintOf(solution)),
                                          isComplete(problem) ? "these tensors" : "the tensors of known size");
    if (isOptimal(solution)) return {start + ", and no plan can need less.", HeadlineTone::Good};
    if (const auto& rival = solution.rival())
        return {fmt::format("{}, and {} needs {} by other rules.", start, rival->planner->title,
                            formatBytes(rival->total))};
    const Bytes above = footprintOf(solution) - leastMemoryOf(solution).value_or(maxBytes);
    if (above <= 0) return {start + '.'};
    return {fmt::format("{}, which is {} above the lower bound.", start, formatBytes(above))};
}

}  // namespace

Headline headlineOf(const Solution& solution) {
    const Problem& problem = solution.problem();
    if (problem.document.tensors.empty() && !problem.capabilities.hasTrace) return {"There are no tensors yet."};
    if (problem.items.empty() && problem.document.options.part()) return {"No tensor here has a place in an arena."};
    if (!solution.faults().empty())
        return {fmt::format("This plan takes {}, and has {}.", formatBytes(solution.total()),
                            counted(solution.faults().size(), "fault")),
                HeadlineTone::Bad};
    Headline headline = problem.capabilities.hasTrace ? headlineOfRun(solution) : headlineOfPlan(solution);
    if (problem.runtime) headline = headlineOfTarget(solution);
    const Verdict verdict = verdictOf(solution);
    if (verdict == Verdict::NoCapacity || (problem.runtime && !problem.runtime->loads())) return headline;
    headline.text += fmt::format(" Capacity: {}.", describeVerdict(solution));
    if (headline.tone != HeadlineTone::Bad)
        headline.tone = verdict == Verdict::Fits ? HeadlineTone::Good : HeadlineTone::Bad;
    return headline;
}

}  // namespace stowage
