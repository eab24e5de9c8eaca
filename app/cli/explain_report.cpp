#include "app/cli/explain_report.h"

#include "app/cli/reports.h"
#include "app/cli/simulation_report.h"
#include "app/cli/target_report.h"
#include "app/cli/text_table.h"
#include "core/base/text.h"
#include "core/explain/explanation.h"
#include "core/io/json/json_writer.h"
#include "core/plan/option_text.h"
#include "core/verify/caveats.h"

#include <fmt/ranges.h>

#include <ostream>

namespace stowage {
namespace {

Explanation explanationFor(const Solution& solution, const CliArguments& arguments) {
    return explain(solution, arguments.step.value_or(solution.problem().live.peakStep));
}

std::vector<LiveGroup> groupsFor(const Problem& problem, const Explanation& explanation,
                                 const CliArguments& arguments) {
    return groupLiveBlocks(problem, explanation.live, arguments.groupBy.value_or(usualGroupingOf(problem)));
}

std::string summaryOf(const Solution& solution, const Explanation& explanation) {
    const Problem& problem = solution.problem();
    const Op* op = opAt(problem.graph, explanation.step);
    std::vector<TextRow> rows{
        {"Live", fmt::format("{} at step {}{}{}", formatBytesInFull(explanation.liveBytes()), explanation.step,
                             op ? fmt::format(" ({})", printable(op->name)) : "",
                             explanation.step == problem.live.peakStep ? ", the peak" : "")},
        {problem.runtime ? "Plan" : "Arena",
         fmt::format("{} by {}: {} of data, {} of padding and {} of holes", formatBytesInFull(solution.total()),
                     solution.planner().id, formatBytes(explanation.data), formatBytes(explanation.padding),
                     formatBytes(explanation.holes))}};
    if (const auto& allocator = explanation.allocator) {
        const std::string where = explanation.failure ? " on " + printable(explanation.failure->device->pool) : "";
        std::string text = fmt::format("{}{}, of which {} is free", formatBytesInFull(allocator->reserved), where,
                                       formatBytes(allocator->free));
        if (allocator->largestFree) text += "; the largest free block is " + formatBytes(*allocator->largestFree);
        rows.push_back({"Reserved", text});
    }
    if (const auto diagnosis = diagnoseReserved(problem)) rows.push_back({"Run", diagnosis->reason});
    if (const std::string prediction = describePrediction(solution); !prediction.empty())
        rows.push_back({"Prediction", prediction});
    if (problem.runtime) std::ranges::copy(wholeArenaRows(solution), std::back_inserter(rows));
    if (const auto excluded = notIncluded(problem.document); !excluded.empty())
        rows.push_back({"Not included", printable(excluded)});
    return formatTable(rows, "<<") + describeFailures(problem);
}

std::string tableOf(const Problem& problem, std::span<const LiveGroup> groups, Bytes live) {
    constexpr std::size_t mostShown = 12;
    if (groups.empty()) return {};
    std::vector<TextRow> rows{{"Bytes", "Share", "Why", "Live"}};
    Bytes rest = live;
    for (const LiveGroup& group : firstFew(groups, mostShown)) {
        rows.push_back({groupDigits(group.size), formatPercent(group.size, live), describe(problem, group),
                        printable(shortName(group.label))});
        rest -= group.size;
    }
    if (rest > 0)
        rows.push_back({groupDigits(rest), formatPercent(rest, live), "", counted(groups.size() - mostShown, "other")});
    return '\n' + formatTable(rows, ">><<");
}

std::string tableOf(std::string_view heading, std::span<const Suggestion> suggestions, bool withOptions) {
    if (suggestions.empty()) return {};
    std::vector<TextRow> rows;
    for (const Suggestion& each : suggestions) {
        rows.push_back({each.saving > 0 ? formatByteChange(-each.saving) : "",
                        fmt::format("{}. {}", printable(each.title), printable(describe(each)))});
        if (!each.code.empty())
            rows.push_back({"", fmt::format("The peak becomes {}. Write: {}", formatBytes(each.total), each.code)});
        if (withOptions)
            rows.push_back({"", fmt::format("{} gives {}", fmt::join(argumentsFor(each.options), " "),
                                            formatExactBytes(each.total))});
    }
    return fmt::format("\n{}\n{}", heading, formatTable(rows, "><"));
}

void writeLiveBlock(JsonWriter& json, const Problem& problem, const LiveBlock& live) {
    const Block& block = problem.blocks[live.block];
    json.field("name", nameOf(problem, live.item));
    json.field("size", block.size);
    json.field("pool", problem.document.pools[block.pool]);
    json.field("first", block.life.first);
    json.field("last", block.life.last);
    json.field("reason", liveReasonWords[live.reason]);
    if (live.reason == LiveBlock::Reason::Held) json.field("next_use", live.nextUse);
    for (const GroupBy by : {GroupBy::OpType, GroupBy::Module, GroupBy::Source})
        json.fieldUnless(groupByWords[by], groupOf(problem, live.item, by));
    if (problem.capabilities.hasPhases) json.field("category", groupOf(problem, live.item, GroupBy::Category));
}

void writeAllocator(JsonWriter& json, const Problem& problem, const Explanation& explanation) {
    const AllocatorState& state = *explanation.allocator;
    if (explanation.failure) json.field("pool", explanation.failure->device->pool);
    json.field("reserved", state.reserved);
    json.field("free", state.free);
    json.field("largest_free", state.largestFree);
    json.key("splitters").list(state.splitters, [&](BlockId block) {
        json.value(nameOf(problem, problem.blocks[block].owner));
    });
}

void writeDiagnosis(JsonWriter& json, const Diagnosis& diagnosis) {
    json.field("cause", causeWords[diagnosis.cause]);
    json.field("detail", diagnosis.reason);
}

void writeFailure(JsonWriter& json, const Problem& problem, const DeviceFailure& failure) {
    json.field("pool", failure.device->pool);
    json.field("step", failure.request->step);
    json.field("size", failure.request->size);
    writeDiagnosis(json, diagnoseFailure(problem, failure));
}

void writeOverview(JsonWriter& json, const Problem& problem) {
    constexpr std::size_t mostFailures = 100;
    const Overview overview = overviewOf(problem);
    json.objects("next_peaks", overview.nextPeaks, [&](const Peak& peak) {
        json.field("step", peak.step);
        json.field("live", peak.live);
    });
    if (!problem.capabilities.hasTrace) return;
    if (const auto diagnosis = diagnoseReserved(problem))
        json.key("run").object([&] { writeDiagnosis(json, *diagnosis); });
    json.objects("pile_ups", overview.leaks, [&](const Leak& leak) {
        json.field("source", leak.source);
        json.field("growth", leak.growth);
        json.field("iterations", leak.iterations);
        json.field("growth_per_iteration", leak.growthPerIteration());
    });
    json.field("iterations_left", overview.iterationsLeft);
    json.fieldUnless("uncategorised", overview.uncategorised);
    std::vector<DeviceFailure> failures = failuresOf(problem);
    failures.resize(std::min(failures.size(), mostFailures));
    json.objects("failures", failures, [&](const DeviceFailure& failure) { writeFailure(json, problem, failure); });
}

void writeAdvice(JsonWriter& json, const Advice& advice, const CliArguments& arguments) {
    const auto writeWording = [&](const Suggestion& each) {
        json.field("title", each.title);
        json.field("detail", each.detail);
    };
    const auto writeSaving = [&](const Suggestion& each) {
        writeWording(each);
        json.field("total", each.total);
        json.field("saving", each.saving);
        json.field("baseline", each.total + each.saving);
        json.field("exact", each.estimateBecause.empty());
        json.fieldUnless("estimate_because", each.estimateBecause);
    };
    json.objects("suggestions", advice.suggestions, [&](const Suggestion& each) {
        writeSaving(each);
        std::vector<std::string> words = argumentsFor(overridden(arguments.options, each.options));
        if (const auto seed = static_cast<std::int64_t>(arguments.search.seed); seed != 0)
            words.insert(words.end(), {"--seed", std::to_string(seed)});
        json.field("options", words);
    });
    if (!advice.fixes.empty()) {
        json.objects("fixes", advice.fixes, [&](const Suggestion& each) {
            writeSaving(each);
            json.field("code", each.code);
            json.fieldUnless("options", argumentsFor(each.options));
        });
    }
    if (advice.allocator)
        json.key("simulation").onLines().object([&] { writeSimulationJson(json, *advice.allocator); });
    json.objects("what_ifs", advice.whatIfs, writeSaving);
    json.objects("ruled_out", advice.ruledOut, writeWording);
}

}  // namespace

void writeExplanationReport(const Solution& solution, const CliArguments& arguments, std::ostream& out) {
    constexpr std::size_t mostLeaks = 5;
    const Problem& problem = solution.problem();
    const Explanation explanation = explanationFor(solution, arguments);
    const Overview overview = overviewOf(problem);
    out << headingOf(problem) << summaryOf(solution, explanation);
    if (problem.capabilities.hasPhases && !arguments.groupBy)
        out << tableOf(problem, groupLiveBlocks(problem, explanation.live, GroupBy::Category), explanation.liveBytes());
    out << tableOf(problem, groupsFor(problem, explanation, arguments), explanation.liveBytes()) << tailReport(problem)
        << '\n'
        << describeNextPeaks(problem, overview) << '\n';
    for (const Leak& leak : firstFew(overview.leaks, mostLeaks)) out << printable(describe(leak)) << ".\n";
    if (overview.iterationsLeft) out << describeIterationsLeft(overview) << '\n';
    const bool showsCategories =
        arguments.groupBy ? arguments.groupBy == GroupBy::Category : problem.capabilities.hasPhases;
    if (showsCategories && !overview.uncategorised.empty()) out << overview.uncategorised << '\n';
    out.flush();
}

void AdviceReport::update(const Advice& advice) {
    using Part = Advice::Part;
    const auto isDue = [&](Part part) { return m_unwritten <= part && part < advice.pending; };
    if (isDue(Part::Fixes)) m_out << tableOf("What would lower the peak, in your code", advice.fixes, false);
    if (isDue(Part::Allocator) && advice.allocator)
        m_out << "\nThe settings of PyTorch's allocator\n" << simulationReport(*advice.allocator);
    if (isDue(Part::Suggestions)) m_out << tableOf("What would help", advice.suggestions, true);
    if (isDue(Part::WhatIfs))
        m_out << tableOf("What-ifs, which need a change to the model", advice.whatIfs, false)
              << tableOf("What would not", advice.ruledOut, false);
    m_unwritten = advice.pending;
    m_out.flush();
}

void writeExplanationJson(const Solution& solution, const Advice& advice, const CliArguments& arguments,
                          std::ostream& out) {
    const Problem& problem = solution.problem();
    const Explanation explanation = explanationFor(solution, arguments);
    JsonWriter json(out);
    json.object([&] {
        json.field("planner", solution.planner().id);
        json.field("total", solution.total());
        json.field("peak_live", problem.live.peak);
        json.field("peak_step", problem.live.peakStep);
        json.field("step", explanation.step);
        json.field("step_live", explanation.liveBytes());
        json.field("padding", explanation.padding);
        json.field("holes", explanation.holes);
        if (explanation.allocator) json.key("allocator").object([&] { writeAllocator(json, problem, explanation); });
        json.objects("live", explanation.live, [&](const LiveBlock& live) { writeLiveBlock(json, problem, live); });
        if (arguments.groupBy.value_or(usualGroupingOf(problem)) != GroupBy::Tensor) {
            json.objects("groups", groupsFor(problem, explanation, arguments), [&](const LiveGroup& group) {
                json.field("name", group.label);
                json.field("size", group.size);
                json.field("count", group.members.size());
            });
        }
        writeTailJson(json, solution);
        json.fieldUnless("prediction", describePrediction(solution));
        writeOverview(json, problem);
        writeAdvice(json, advice, arguments);
    });
}

}  // namespace stowage
