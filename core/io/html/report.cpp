#include "core/explain/advice.h"
#include "core/explain/call_tree.h"
#include "core/explain/explanation.h"
#include "core/explain/sweep_description.h"
#include "core/io/export.h"
#include "core/io/html/markup.h"
#include "core/io/html/timeline_svg.h"
#include "core/trace/simulation_description.h"
#include "core/verify/caveats.h"
#include "core/verify/runtime_claims.h"

// One page with the verdict, the timeline, what makes the peak and what would lower it. It has no scripts, and loads
// nothing.
namespace stowage {
namespace html {
namespace {

constexpr std::string_view pageStart = R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --muted: #626b7b; --line: #e0e3e8; --bad: #cf3527; --good: #15794f }
@media (prefers-color-scheme: dark) { :root { --muted: #9aa3b2; --line: #363c47; --bad: #ff8a7d; --good: #5fd39d } }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 58rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: anywhere }
h1 { font-size: 1.6rem } h2 { font-size: 1.1rem; margin: 2rem 0 .5rem }
table { border-collapse: collapse; width: 100% }
th, td { text-align: left; vertical-align: top; padding: .3rem .8rem .3rem 0; border-top: 1px solid var(--line) }
th, .number { white-space: nowrap; width: 1% } .number { text-align: right } .good { color: var(--good); font-weight: 600 }
th, .muted, footer { color: var(--muted); font-weight: 400 } footer { margin-top: 2rem; font-size: .85rem }
.legend span { margin-right: 1rem } .legend i { display: inline-block; width: .8em; height: .8em; margin-right: .3em }
text { font-size: 12px; fill: var(--muted) } text.bad { fill: var(--bad) } .phase { fill: var(--line) }
.grid { stroke: var(--line) } .limit { stroke: var(--bad) } .mark { stroke: var(--muted); stroke-dasharray: 3 3 }
details details, details div { margin-left: 1.1rem } details div { padding-left: 1em }
</style>
)";

// Returns nothing if the value is empty.
std::string factRow(std::string_view label, std::string_view value) {
    return value.empty() ? "" : fmt::format("<tr><th>{}<td>{}\n", escaped(label), escaped(value));
}

std::string section(std::string_view heading, std::string_view body) {
    return body.empty() ? "" : fmt::format("<h2>{}</h2>\n{}\n", heading, body);
}

std::string table(std::string_view rows) {
    return rows.empty() ? "" : fmt::format("<table>\n{}</table>", rows);
}

std::string memoryRows(const Solution& solution) {
    const Problem& problem = solution.problem();
    if (isRecordedRun(solution)) return factRow("Recorded run", formatBytesInFull(footprintOf(solution)));
    const std::string planner = fmt::format(" by {}; waste: {}", solution.planner().title, describeWaste(solution));
    if (!problem.runtime)
        return factRow(problem.capabilities.hasTrace ? "Static plan" : "Arena",
                       formatBytesInFull(solution.total()) + planner);
    return factRow("Arena", describeWholeArena(solution) + planner) +
           factRow("Target", fmt::format("{}, {}", problem.runtime->target, describeExactness(*problem.runtime)));
}

std::string largestValueRow(const Document& document) {
    if (!document.trace->pair || document.options.capacity.empty()) return {};
    const auto sweep = sweepDimension(document, {.dimension = document.trace->pair->dimension, .points = 2});
    return sweep ? factRow("Largest that fits", fmt::format("{} ({})", describeLargest(*sweep), explainLargest(*sweep)))
                 : "";
}

std::string findingsOf(const Solution& solution) {
    constexpr std::size_t mostShown = 3;
    const Problem& problem = solution.problem();
    std::string rows;
    if (const auto budget = tightestBudgetOf(solution))
        rows += factRow("Verdict",
                        fmt::format("{} (capacity {})", describeVerdict(solution), formatBytes(budget->capacity)));
    const std::vector<DeviceFailure> failures = failuresOf(problem);
    for (const DeviceFailure& failure : firstFew(failures, mostShown))
        rows += factRow("Out of memory", diagnoseFailure(problem, failure).reason);
    rows += factRow(
        "Peak", fmt::format("{} at step {}", formatBytesInFull(problem.live.peak), groupDigits(problem.live.peakStep)));
    rows += memoryRows(solution) + largestValueRow(problem.document);
    if (const auto diagnosis = diagnoseReserved(problem)) rows += factRow("Allocator", diagnosis->reason);
    const Overview overview = overviewOf(problem);
    for (const Leak& leak : firstFew(overview.leaks, mostShown))
        rows += factRow("Leak", describe(leak) + ". " + describeIterationsLeft(overview));
    rows +=
        factRow("Prediction", describePrediction(solution)) + factRow("Not included", notIncluded(problem.document));
    if (problem.document.trace->pair || problem.capabilities.isPrediction)
        rows += factRow("Not predicted", describeAllocatorOverhead(problem.document));
    for (const std::string& caveat : caveatsOf(problem)) rows += factRow("Warning", caveat);
    for (const std::string& fault : solution.describeFaults(mostShown)) rows += factRow("Fault", fault);
    return table(rows + factRow("Categories", overview.uncategorised));
}

std::string groupsAtPeak(const Problem& problem, GroupBy by) {
    constexpr std::size_t mostShown = 12;
    const auto groups = groupLiveBlocks(problem, explainLiveBlocks(problem, problem.live.peakStep), by);
    std::string rows;
    Bytes rest = problem.live.peak;
    const auto add = [&](std::string_view label, Bytes size, std::string_view detail) {
        rows += fmt::format(R"(<tr><td class="number">{}<td class="number">{}<td>{}<td class="muted">{}{})",
                            formatBytes(size), escaped(formatPercent(size, problem.live.peak)), escaped(label),
                            escaped(detail), '\n');
        rest -= size;
    };
    for (const LiveGroup& group : firstFew(groups, mostShown)) add(group.label, group.size, describe(problem, group));
    if (rest > 0) add(counted(groups.size() - mostShown, "other"), rest, "");
    return table(rows);
}

// Calls with less than a two-hundredth of the peak are counted in their callers, but not listed.
std::string callTreeOf(const Problem& problem) {
    CallTree tree = callTreeAt(problem, problem.live.peakStep);
    std::erase_if(tree.nodes, [&](const CallTree::Node& node) { return node.size < problem.live.peak / 200; });
    std::string text;
    for (std::size_t index = 0; index < tree.nodes.size(); ++index) {
        const CallTree::Node& node = tree.nodes[index];
        const std::size_t nextDepth = index + 1 < tree.nodes.size() ? tree.nodes[index + 1].depth : 0;
        const std::string line =
            fmt::format(R"({} <span class="muted">{}</span>)", escaped(node.label), formatBytes(node.size));
        text += nextDepth > node.depth ? fmt::format("<details{}><summary>{}</summary>\n",
                                                     node.size > problem.live.peak / 4 ? " open" : "", line)
                                       : fmt::format("<div>{}</div>\n", line);
        for (std::size_t depth = nextDepth; depth < node.depth; ++depth) text += "</details>";
    }
    return text;
}

std::string adviceTable(std::span<const Suggestion> suggestions) {
    std::string rows;
    for (const Suggestion& each : suggestions) {
        rows += fmt::format(R"(<tr><td class="number good">{}<td><b>{}.</b> {}{}{})",
                            each.saving > 0 ? formatByteChange(-each.saving) : "", escaped(each.title),
                            escaped(describe(each)),
                            each.code.empty() ? "" : "<br><code>" + escaped(each.code) + "</code>", '\n');
    }
    return table(rows);
}

std::string settingsTable(const Simulation& simulation) {
    std::string rows;
    for (const SimulatedRun& run : simulation.runs)
        rows += fmt::format(R"(<tr><td class="number">{}<td>{}<td>{}{})", formatRange(run.leastCapacity),
                            escaped(titleOf(simulation, run)), describeOutcome(simulation, run), '\n');
    const SimulatedRun* best = recommendedRun(simulation);
    return fmt::format("<p><b>{}</b>{}\n{}<p>{}\n", escaped(describeVerdict(simulation)),
                       best ? "<br><code>" + escaped(exportLineOf(*best)) + "</code>" : "", table(rows),
                       escaped(describeBasis(simulation)));
}

}  // namespace
}  // namespace html

Result<BuiltFile> buildHtmlReport(const Solution& solution) {
    using namespace html;
    const Problem& problem = solution.problem();
    const auto advice = adviceFor(problem.document, solution, {});
    if (!advice) return fail(advice.error());
    std::string page =
        fmt::format("{0}<title>{1}</title>\n<h1>Memory of {1}</h1>\n", pageStart, escaped(problem.document.name));
    page += findingsOf(solution) + section("Live memory", timelineOf(problem));
    if (problem.capabilities.hasPhases)
        page += section("The peak, by category", groupsAtPeak(problem, GroupBy::Category));
    const GroupBy grouping = usualGroupingOf(problem);
    page += section(grouping == GroupBy::Source ? "The peak, by source line" : "The peak, by tensor",
                    groupsAtPeak(problem, grouping));
    if (!problem.document.trace->stacks.empty()) page += section("The peak, by call", callTreeOf(problem));
    page += section("What would lower the peak, in the code", adviceTable(advice->fixes));
    if (advice->allocator)
        page += section("Allocator settings, by the device memory that they need", settingsTable(*advice->allocator));
    page += section("What would help", adviceTable(advice->suggestions));
    page += section("What-ifs, which need a change to the model", adviceTable(advice->whatIfs));
    page += section("Tried, and no help", adviceTable(advice->ruledOut));
    return BuiltFile{page + "<footer>Made by Stowage.</footer>\n</html>\n"};
}

}  // namespace stowage
