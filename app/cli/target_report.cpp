#include "app/cli/target_report.h"

#include "core/explain/tail.h"
#include "core/io/json/runtime_json.h"
#include "core/verify/runtime_claims.h"
#include "core/verify/verdict.h"

#include <fmt/ranges.h>

namespace stowage {
namespace {

std::string describeHead(const Solution& solution) {
    const Bytes scratch = solution.problem().runtime->scratch();
    return formatBytesInFull(solution.total()) + (scratch > 0 ? ": activations and kernel scratch" : ": activations");
}

TextRow rowOfTarget(const TargetTrial& trial, bool withBest) {
    const Solution& asLoaded = trial.asLoaded;
    const RuntimeNeeds& needs = *asLoaded.problem().runtime;
    TextRow row{std::string(trial.target->id), "", "", describeWholeArena(asLoaded)};
    if (needs.loads()) {
        row[1] = groupDigits(asLoaded.total());
        row[2] = groupDigits(needs.tail().total());
    }
    if (withBest) row.push_back(trial.best ? describeWholeArena(*trial.best) : "");
    const bool onlyBestFits = trial.best && !holds(verdictOf(asLoaded));
    row.push_back(needs.failures.empty() ? describeVerdict(onlyBestFits ? *trial.best : asLoaded)
                                         : describeRuntimeFailures(needs).front());
    return row;
}

}  // namespace

std::string targetsReport() {
    std::vector<TextRow> rows{{"Target", "For", "Runtime", "Checked on"}};
    for (const micro::Target& target : micro::targets())
        rows.push_back({std::string(target.id), std::string(target.devices), std::string(target.library->version),
                        std::string(target.measuredOn)});
    return formatTable(rows, "<<<<");
}

std::vector<TextRow> wholeArenaRows(const Solution& solution) {
    const RuntimeNeeds& needs = *solution.problem().runtime;
    if (!needs.loads())
        return {{"Target", fmt::format("{} ({})", printable(needs.target), printable(needs.version))},
                {"Arena", "none, since the model does not load"},
                {"Activations", formatBytesInFull(solution.total())}};
    const std::string_view condition =
        isAsLoaded(solution) ? "for the model as it is" : "once this plan is in the model";
    std::vector<TextRow> rows{
        {"Target", fmt::format("{}, {}", printable(needs.target), describeExactness(needs))},
        {"Arena", fmt::format("{} {}", describeWholeArena(solution), condition)},
        {"  head", describeHead(solution)},
        {"  tail", fmt::format("{}: {}", formatBytesInFull(needs.tail().total()), describeTail(needs.tail()))}};
    if (const Bytes room = loadingRoomOf(needs, solution.total()); room > 0)
        rows.push_back({"  loading", formatBytesInFull(room) + " more, which arena_used_bytes() does not report"});
    return rows;
}

std::string tailReport(const Problem& problem) {
    constexpr std::size_t mostShown = 8;
    if (!wholeArenaOf(problem)) return {};
    const std::vector<TailOwner> owners = rankTail(*problem.runtime);
    const Bytes whole = problem.runtime->tail().total();
    Bytes rest = whole;
    std::vector<TextRow> rows{{"Bytes", "Share", "In the tail", ""}};
    for (const TailOwner& owner : firstFew(owners, mostShown)) {
        const Bytes size = owner.tail.total();
        rows.push_back(
            {groupDigits(size), formatPercent(size, whole), printable(owner.name), describeTail(owner.tail)});
        rest -= size;
    }
    if (rest > 0)
        rows.push_back(
            {groupDigits(rest), formatPercent(rest, whole), counted(owners.size() - mostShown, "other"), ""});
    return '\n' + formatTable(rows, ">><<");
}

void writeTailJson(JsonWriter& json, const Solution& solution) {
    const Problem& problem = solution.problem();
    if (!problem.runtime) return;
    json.key("runtime").onLines().object([&] { writeRuntimeFigures(json, *problem.runtime, solution.total()); });
    if (!wholeArenaOf(problem)) return;
    json.objects("tail", rankTail(*problem.runtime), [&](const TailOwner& owner) {
        json.field("name", owner.name);
        json.field("size", owner.tail.total());
        writeTailBytes(json, owner.tail);
    });
}

std::string targetComparisonReport(std::span<const TargetTrial> trials) {
    if (trials.empty()) return {};
    const bool withBest = std::ranges::any_of(trials, [](const TargetTrial& trial) { return trial.best.has_value(); });
    std::vector<TextRow> rows{{"Target", "Head", "Tail", "Arena as it is"}};
    if (withBest) rows.front().emplace_back("With auto");
    rows.front().emplace_back();
    std::vector<std::string> versions;
    for (const TargetTrial& trial : trials) {
        rows.push_back(rowOfTarget(trial, withBest));
        const std::string version(trial.target->library->version);
        if (std::ranges::count(versions, version) == 0) versions.push_back(version);
    }
    return fmt::format("\n{}\n  Versions: {}\n", formatTable(rows, withBest ? "<>>>><" : "<>>><"),
                       fmt::join(versions, "; "));
}

void writeTargetComparisonJson(JsonWriter& json, std::span<const TargetTrial> trials) {
    if (trials.empty()) return;
    json.objects("targets", trials, [&](const TargetTrial& trial) {
        writeRuntimeFigures(json, *trial.asLoaded.problem().runtime, trial.asLoaded.total());
        if (trial.best) json.field("auto_arena", footprintOf(*trial.best));
    });
}

}  // namespace stowage
