#include "ui/panels/summary_strip.h"

#include "core/verify/caveats.h"
#include "ui/look/strings.h"
#include "ui/panels/metric_strip.h"
#include "ui/scene/properties.h"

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

Entry wasteEntry(const Solution& solution) {
    if (!solution.faults().empty())
        return {.caption = u"Faults"_s,
                .value = uiText(groupDigits(std::ssize(solution.faults()))),
                .help = uiText(solution.describeFaults(1).front()),
                .tone = Tone::Bad};
    const Bytes waste = solution.total() - *solution.lowerBound();
    Entry entry{.caption = u"Waste"_s, .help = u"How far the arena is above the lower bound."_s};
    entry.value = uiText("{} · {}", formatBytes(waste), formatPercent(waste, solution.total()));
    if (isOptimal(solution)) entry.value = u"none · optimal"_s;
    entry.tone = waste == 0 ? Tone::Good : Tone::Plain;
    if (waste > solution.total() / 20) entry.tone = Tone::Bad;
    return entry;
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
    const std::size_t arenas = solution.plan().arenas.size();
    std::vector<Entry> entries{
        sizeEntry(
            arenas > 1 ? uiText(counted(arenas, solution.plan().traits.usesBuffers ? "buffer" : "arena")) : u"Arena"_s,
            solution.total(), u"The bytes that this plan needs."_s),
        sizeEntry(u"Lower bound"_s, solution.lowerBound().value_or(0), u"No plan without overlaps can be smaller."_s),
        wasteEntry(solution), peakEntry(problem)};
    if (!solution.lowerBound())
        entries[1] = {.caption = u"Lower bound"_s,
                      .value = u"void"_s,
                      .help = uiText("Without overlaps it would be {}.", formatBytesInFull(lowerBoundOf(problem)))};
    if (scene.reserved().peak > 0)
        entries.push_back(
            {.caption = u"Reserved"_s,
             .value = uiText(formatBytes(scene.reserved().peak)),
             .help = uiText("The most that the allocator held: {}.", formatExactBytes(scene.reserved().peak))});
    if (const Verdict verdict = verdictOf(solution); verdict != Verdict::NoCapacity) {
        entries.push_back({.caption = u"Capacity"_s,
                           .value = uiText(describeVerdict(solution)),
                           .help = u"The arena and the reserve, against the capacity."_s,
                           .tone = verdict == Verdict::Fits ? Tone::Good : Tone::Bad});
    }
    if (!problem.document.excludes.empty()) {
        const std::string leftOut = describeLeftOut(problem);
        entries.push_back({.caption = u"Not included"_s,
                           .value = uiText(problem.document.excludes),
                           .help = uiText("The runtime needs these on top of the arena.{}",
                                          leftOut.empty() ? "" : " Also left out: " + leftOut + "."),
                           .tone = Tone::Remark});
    }
    return entries;
}

}  // namespace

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
