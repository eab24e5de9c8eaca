#include "ui/panels/summary_strip.h"

#include "core/verify/caveats.h"
#include "core/verify/runtime_claims.h"
#include "ui/look/strings.h"
#include "ui/panels/metric_strip.h"
#include "ui/scene/properties.h"

#include <fmt/ranges.h>

namespace stowage::ui {
namespace {

using Entry = MetricStrip::Entry;
using Tone = MetricStrip::Tone;

Entry sizeEntry(const QString& caption, Bytes bytes, const QString& meaning) {
    return {.caption = caption,
            .value = uiText(formatBytes(bytes)),
            .detail = bytes < 1024 ? QString() : uiText(formatExactBytes(bytes)),
            .help = meaning};
}

// The exact bytes come first, since they are what goes into the firmware.
Entry wholeArenaEntry(const Solution& solution) {
    const RuntimeNeeds& needs = *solution.problem().runtime;
    Entry entry{.caption = uiText("Arena on {}", printable(needs.target)),
                .value = uiText(describeWholeArena(solution))};
    if (!needs.loads()) {
        entry.tone = Tone::Bad;
        return entry;
    }
    entry.help = uiText("The least size at which AllocateTensors() succeeds. The head takes {}, and the tail {}.",
                        formatExactBytes(solution.total()), formatExactBytes(needs.tail().total()));
    return entry;
}

// Says what the figure holds for, or why the runtime cannot use the model.
Entry runtimeEntry(const Solution& solution) {
    const RuntimeNeeds& needs = *solution.problem().runtime;
    if (const auto failures = describeRuntimeFailures(needs); !failures.empty())
        return {.caption = u"Runtime"_s,
                .value = uiText(failures.front()),
                .help = uiText("In {}:\n{}", printable(needs.version), fmt::join(failures, "\n")),
                .tone = Tone::Bad,
                .isNote = true};
    return {
        .caption = isAsLoaded(solution) ? u"For the model as it is"_s : u"Once the model is exported"_s,
        .value = uiText(describeExactness(needs)),
        .help = u"Assumed: TF_LITE_STATIC_MEMORY, kernels optimised for speed, and an arena that is aligned to 16."_s,
        .isNote = true};
}

Entry footprintEntry(const Solution& solution) {
    if (solution.problem().runtime) return wholeArenaEntry(solution);
    const Bytes footprint = footprintOf(solution);
    if (isRecordedRun(solution))
        return sizeEntry(
            u"Recorded run"_s, footprint,
            uiText("The most memory that the run held, less what is older than the trace. Its addresses span {}.",
                   formatBytes(solution.total())));
    const std::size_t arenas = solution.plan().arenas.size();
    QString caption = u"Arena"_s;
    if (arenas > 1) caption = uiText(counted(arenas, solution.plan().traits.usesBuffers ? "buffer" : "arena"));
    if (solution.problem().capabilities.hasTrace) caption = u"Static plan"_s;
    return sizeEntry(caption, footprint, u"The bytes that this plan needs."_s);
}

Entry boundEntry(const Solution& solution) {
    if (!solution.lowerBound())
        return {
            .caption = u"Lower bound"_s,
            .value = u"void"_s,
            .help = uiText("Without overlaps it would be {}.", formatBytesInFull(lowerBoundOf(solution.problem())))};
    QString meaning = u"No plan of these lifetimes can be smaller without overlaps."_s;
    if (!solution.boundHolds()) meaning = u"The bound for this planner's rules. Other rules may need less."_s;
    if (const auto& rival = solution.rival())
        meaning = uiText("The bound for this planner's rules. {} has other rules, and takes {}.", rival->planner->title,
                         formatBytesInFull(rival->total));
    return sizeEntry(u"Lower bound"_s, *leastMemoryOf(solution), meaning);
}

Entry wasteEntry(const Solution& solution) {
    if (!solution.faults().empty())
        return {.caption = u"Faults"_s,
                .value = uiText(groupDigits(std::ssize(solution.faults()))),
                .help = uiText(solution.describeFaults(1).front()),
                .tone = Tone::Bad};
    const Bytes footprint = footprintOf(solution);
    Entry entry{.caption = u"Waste"_s,
                .value = uiText(describeWaste(solution)),
                .help = u"How far this is above the lower bound."_s,
                .tone = isOptimal(solution) ? Tone::Good : Tone::Plain,
                .isNote = solution.rival() || !isComplete(solution.problem())};
    if (solution.rival() || footprint - *leastMemoryOf(solution) > footprint / 20) entry.tone = Tone::Bad;
    return entry;
}

Entry verdictEntry(const Solution& solution) {
    return {.caption = u"Capacity"_s,
            .value = uiText(describeVerdict(solution)),
            .help = uiText("Counted against the capacity: {}.", describeCounted(solution)),
            .tone = verdictOf(solution) == Verdict::Fits ? Tone::Good : Tone::Bad,
            .isNote = true};
}

Entry peakEntry(const Problem& problem) {
    const Op* op = opAt(problem.graph, problem.live.peakStep);
    return {.caption = u"Peak"_s,
            .value = uiText("step {}{}", groupDigits(problem.live.peakStep), op ? " · " + shortLabel(*op) : ""),
            .help = uiText("{} are live here. Press P to go there.", formatBytesInFull(problem.live.peak))};
}

std::vector<Entry> entriesOf(const Scene& scene) {
    const Solution& solution = scene.solution();
    const Problem& problem = solution.problem();
    std::vector<Entry> entries{footprintEntry(solution), boundEntry(solution), wasteEntry(solution),
                               peakEntry(problem)};
    if (const Bytes reserved = scene.reserved().peak;
        reserved > 0 && (!isRecordedRun(solution) || reserved != footprintOf(solution)))
        entries.push_back({.caption = u"The run reserved"_s,
                           .value = uiText(formatBytes(reserved)),
                           .help = uiText("The most that the allocator held: {}.", formatExactBytes(reserved))});
    if (verdictOf(solution) != Verdict::NoCapacity) entries.push_back(verdictEntry(solution));
    std::ranges::move(conditionsOf(solution), std::back_inserter(entries));
    return entries;
}

}  // namespace

std::vector<MetricStrip::Entry> conditionsOf(const Solution& solution) {
    const Problem& problem = solution.problem();
    std::vector<Entry> entries;
    if (problem.runtime) entries.push_back(runtimeEntry(solution));
    if (problem.capabilities.isPrediction)
        entries.push_back({.caption = u"Prediction"_s,
                           .value = uiText(describePrediction(problem)),
                           .help = uiText("It does not count {}.", describeAllocatorOverhead(problem.document)),
                           .isNote = true});
    if (const std::string estimate = describeReplanning(solution); !estimate.empty())
        entries.push_back({.caption = u"Prediction"_s,
                           .value = uiText(estimate),
                           .help = u"Only the recorded plan is exact."_s,
                           .isNote = true});
    if (!notIncluded(problem.document).empty()) {
        const std::string leftOut = describeLeftOut(problem);
        entries.push_back({.caption = u"Not included"_s,
                           .value = uiText(problem.document.excludes),
                           .help = uiText("The runtime needs these on top of the arena.{}{}",
                                          problem.capabilities.takesTarget ? " Choose a target to count them." : "",
                                          leftOut.empty() ? "" : " Also left out: " + leftOut + "."),
                           .isNote = true});
    }
    return entries;
}

QWidget* makeSummaryStrip(Workbench& bench) {
    auto* strip = new MetricStrip(bench.appearance);
    strip->setAccessibleName(u"Summary"_s);
    QObject::connect(&bench.planJob, &PlanJob::sceneChanged, strip, [strip, &planJob = bench.planJob] {
        strip->setEntries(planJob.scene() ? entriesOf(*planJob.scene()) : std::vector<Entry>());
        strip->setEnabled(!planJob.isLagging());
    });
    return strip;
}

}  // namespace stowage::ui
