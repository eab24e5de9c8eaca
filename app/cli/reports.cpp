#include "app/cli/reports.h"

#include "app/cli/target_report.h"
#include "app/cli/text_table.h"
#include "core/base/text.h"
#include "core/io/json/json_writer.h"
#include "core/model/nesting.h"
#include "core/trace/diagnosis.h"
#include "core/verify/caveats.h"
#include "core/verify/runtime_claims.h"
#include "core/verify/verdict.h"

#include <cmath>

namespace stowage {
namespace {

std::string describePeak(const Problem& problem) {
    const Op* op = opAt(problem.graph, problem.live.peakStep);
    return fmt::format("{} at step {}{}", formatBytesInFull(problem.live.peak), problem.live.peakStep,
                       op ? fmt::format(" ({})", printable(op->name)) : "");
}

void addCaveats(const Problem& problem, std::vector<TextRow>& rows) {
    if (problem.capabilities.isPrediction) {
        rows.push_back({"Prediction", describePrediction(problem)});
        rows.push_back({"Not predicted", describeAllocatorOverhead(problem.document)});
    }
    if (const auto excluded = notIncluded(problem.document); !excluded.empty())
        rows.push_back({"Not included", printable(excluded)});
    if (const std::string leftOut = describeLeftOut(problem); !leftOut.empty()) rows.push_back({"Left out", leftOut});
    const Options& options = problem.document.options;
    std::vector<ProgramPart> others = *problem.document.parts;
    std::erase_if(others, [&](const ProgramPart& part) { return part.name == options.part(); });
    if (!others.empty())
        rows.push_back(
            {"Not shown", fmt::format("add --{} {}", options.method ? "method" : "module", listParts(others))});
    if (!problem.runtime && !problem.document.tfliteModels.empty())
        rows.push_back({"Whole arena", "add --target; 'stowage targets' lists them"});
}

void addTraceRows(const Problem& problem, std::vector<TextRow>& rows) {
    if (problem.document.options.steps) rows.push_back({"Range", formatSteps(plannedSteps(problem))});
    if (const Profile reserved = reservedBytes(problem); reserved.peak > 0)
        rows.push_back({"Reserved", fmt::format("{} at most", formatBytesInFull(reserved.peak))});
}

std::string largestAtPeak(const Solution& solution) {
    constexpr std::size_t mostShown = 8;
    const Problem& problem = solution.problem();
    const std::vector<BlockId> live = blocksLiveAt(problem, problem.live.peakStep);
    if (live.empty()) return {};
    std::vector<TextRow> rows{{"Size", "First", "Last", "Offset", "Live at the peak"}};
    for (const BlockId id : firstFew(live, mostShown)) {
        const Block& block = problem.blocks[id];
        rows.push_back({groupDigits(block.size), std::to_string(block.life.first), std::to_string(block.life.last),
                        groupDigits(solution.placementOf(block.owner).offset),
                        printable(nameOf(problem, block.owner))});
    }
    if (live.size() > mostShown)
        rows.push_back({"", "", "", "", "and " + counted(live.size() - mostShown, "smaller one")});
    return '\n' + formatTable(rows, ">>>><");
}

}  // namespace

std::string headingOf(const Problem& problem) {
    const Document& document = problem.document;
    const std::string method = document.options.method ? ", method " + inQuotes(*document.options.method) : "";
    return fmt::format("{}{}: {} over {}\n\n", printable(document.name), method,
                       counted(problem.items.size(), "tensor"), counted(problem.steps, "step"));
}

std::string describeFailures(const Problem& problem) {
    constexpr std::size_t mostShown = 3;
    const std::vector<DeviceFailure> failures = failuresOf(problem);
    std::string text;
    for (const DeviceFailure& failure : firstFew(failures, mostShown)) {
        text += fmt::format("\n  Out of memory on {} at step {}\n  {}\n", printable(failure.device->pool),
                            failure.request->step, printable(diagnoseFailure(problem, failure).reason));
    }
    if (failures.size() > mostShown)
        text += fmt::format("  and {}\n", counted(failures.size() - mostShown, "more failure"));
    return text;
}

std::string summaryReport(const Solution& solution) {
    constexpr std::size_t mostArenasShown = 16;
    const Problem& problem = solution.problem();
    std::vector<TextRow> rows{{"Planner", fmt::format("{} ({})", solution.planner().title, solution.planner().id)},
                              {"Arena", formatBytesInFull(solution.total())}};
    if (problem.runtime) {
        rows.pop_back();
        std::ranges::copy(wholeArenaRows(solution), std::back_inserter(rows));
    } else if (footprintOf(solution) != solution.total()) {
        rows.back().back() += ", as a span of addresses";
    }
    if (const auto& arenas = solution.plan().arenas; arenas.size() > 1 && arenas.size() <= mostArenasShown) {
        for (const Arena& arena : arenas)
            rows.push_back({"  " + printable(problem.document.pools[arena.pool]),
                            formatBytesInFull(arena.size) + (arena.pageLocked ? ", pinned" : "")});
    }
    rows.push_back({"Lower bound", solution.lowerBound() ? formatBytesInFull(*leastMemoryOf(solution)) : "void"});
    rows.push_back({"Waste", describeWaste(solution)});
    rows.push_back({"Peak", describePeak(problem)});
    if (problem.document.order == OpOrder::ProvedBest) rows.push_back({"Order", "no other has a lower peak, proved"});
    if (problem.document.order == OpOrder::BestFound) rows.push_back({"Order", "the best that was found, not proved"});
    addTraceRows(problem, rows);
    for (const Budget& budget : budgetsOf(solution)) {
        const std::string pool = budget.pool == allPools ? "" : " in " + printable(budget.pool);
        const std::string reserve =
            budget.reserve == 0 ? "" : fmt::format(", of which {} is reserved", formatBytes(budget.reserve));
        const std::string unseen =
            budget.unseen == 0 ? ""
                               : fmt::format(", of which {} was taken before the trace", formatBytes(budget.unseen));
        rows.push_back(
            {"Capacity", fmt::format("{}{}{}{}", formatBytesInFull(budget.capacity), pool, reserve, unseen)});
    }
    if (verdictOf(solution) != Verdict::NoCapacity) rows.push_back({"Verdict", describeVerdict(solution)});
    if (const std::string estimate = describeReplanning(solution); !estimate.empty())
        rows.push_back({"Prediction", estimate});
    addCaveats(problem, rows);
    return headingOf(problem) + formatTable(rows, "<<") + describeFailures(problem) + largestAtPeak(solution);
}

std::string comparisonReport(const Problem& problem, std::span<const Trial> trials) {
    const bool budgeted = !problem.document.options.capacity.empty();
    std::vector<TextRow> rows{{"Planner", "Arena", "Bytes", "Waste", "Time", budgeted ? "Capacity" : ""}};
    for (const auto& [planner, solution, seconds] : trials) {
        if (!solution) {
            rows.push_back({std::string(planner->id), "", "", "", "", solution.error().message});
            continue;
        }
        const Bytes arena = memoryFor(problem, solution->total());
        rows.push_back({std::string(planner->id), formatBytes(arena), groupDigits(arena), describeWaste(*solution),
                        fmt::format("{:.3f} s", seconds), describeVerdict(*solution)});
    }
    Bytes bound = lowerBoundOf(problem);
    for (const Trial& trial : trials) {
        if (trial.solution && trial.planner->traits.searches) bound = trial.solution->lowerBound().value_or(bound);
    }
    std::vector<TextRow> facts{{"Lower bound", formatBytesInFull(memoryFor(problem, bound))},
                               {"Peak", describePeak(problem)}};
    const auto isBelow = [&](const Trial& trial) { return trial.solution && trial.solution->total() < bound; };
    if (std::ranges::any_of(trials, isBelow)) facts.front().back() += ", except for a planner with rules of its own";
    if (const RuntimeNeeds* needs = wholeArenaOf(problem))
        facts.push_back({"Target", fmt::format("{}, {}", printable(needs->target), describeExactness(*needs))});
    if (const std::string& caveat = problem.document.replanningCaveat; !caveat.empty())
        facts.push_back({"Prediction", "all but the recorded plan are estimates, since " + printable(caveat)});
    addCaveats(problem, facts);
    return headingOf(problem) + formatTable(rows, "<>>>><") + '\n' + formatTable(facts, "<<");
}

void writeComparisonJson(const Problem& problem, std::span<const Trial> trials, std::span<const TargetTrial> targets,
                         std::ostream& out) {
    JsonWriter json(out);
    const auto writeTrial = [&](const Trial& trial) {
        json.field("planner", trial.planner->id);
        if (trial.solution) {
            json.field("total", trial.solution->total());
            if (wholeArenaOf(problem)) json.field("arena", footprintOf(*trial.solution));
            json.fieldUnless("faults", trial.solution->faults().size());
        } else {
            json.field("error", trial.solution.error().message);
        }
        json.field("seconds", std::round(trial.seconds * 1e6) / 1e6);
    };
    json.object([&] {
        json.field("peak_live", problem.live.peak);
        json.objects("planners", trials, writeTrial);
        writeTargetComparisonJson(json, targets);
    });
}

std::string plannersReport() {
    std::vector<TextRow> rows;
    for (const Planner& planner : planners())
        rows.push_back({std::string(planner.id), std::string(planner.title), std::string(planner.summary)});
    return formatTable(rows, "<<<");
}

}  // namespace stowage
