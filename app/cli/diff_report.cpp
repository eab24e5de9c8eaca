#include "app/cli/diff_report.h"

#include "app/cli/text_table.h"
#include "core/base/text.h"
#include "core/explain/changes.h"
#include "core/io/json/json_writer.h"
#include "core/io/json/runtime_json.h"
#include "core/trace/allocator_state.h"
#include "core/verify/runtime_claims.h"
#include "core/verify/verdict.h"

#include <ostream>

namespace stowage {
namespace {

std::string tableOf(std::string_view heading, std::span<const Change> changes) {
    constexpr std::size_t mostShown = 20;
    if (changes.empty()) return fmt::format("\n  {}: no change\n", heading);
    const auto cell = [](std::optional<Bytes> bytes) { return bytes ? groupDigits(*bytes) : "none"; };
    std::vector<TextRow> rows{{"Before", "After", "Change", std::string(heading)}};
    for (const Change& change : firstFew(changes, mostShown)) {
        rows.push_back(
            {cell(change.before), cell(change.after), formatByteChange(change.growth()), printable(labelOf(change))});
    }
    if (changes.size() > mostShown)
        rows.push_back({"", "", "", "and " + counted(changes.size() - mostShown, "smaller change")});
    return '\n' + formatTable(rows, ">>><");
}

std::string targetLineOf(const Solution& solution) {
    const Problem& problem = solution.problem();
    if (!problem.runtime) return {};
    return fmt::format("  {} on {}: {}\n", printable(problem.document.name), printable(problem.runtime->target),
                       wholeArenaOf(problem) ? printable(describeExactness(*problem.runtime)) : "does not load");
}

}  // namespace

void writeDiffReport(const Solution& before, const Solution& after, std::optional<GroupBy> by, std::ostream& out) {
    std::vector<TextRow> rows{{"", "Before", "After", "Change"}};
    const auto add = [&rows](const char* label, Bytes was, Bytes is) {
        rows.push_back({label, formatBytesInFull(was), formatBytesInFull(is), formatByteChange(is - was)});
    };
    add("Peak", before.problem().live.peak, after.problem().live.peak);
    const bool hasTails = wholeArenaOf(before.problem()) && wholeArenaOf(after.problem());
    add(before.problem().runtime || after.problem().runtime ? "Head" : "Arena", before.total(), after.total());
    if (hasTails) {
        add("Tail", before.problem().runtime->tail().total(), after.problem().runtime->tail().total());
        add("Arena", footprintOf(before), footprintOf(after));
    }
    if (const Bytes was = reservedBytes(before.problem()).peak, is = reservedBytes(after.problem()).peak;
        was > 0 && is > 0)
        add("Reserved", was, is);

    const auto [sizes, atPeak, categories] = changeListsOf(before.problem(), after.problem(), by);
    out << fmt::format("{} → {}\n\n", printable(before.problem().document.name),
                       printable(after.problem().document.name))
        << formatTable(rows, "<>>>") << targetLineOf(before) << targetLineOf(after)
        << (categories.empty() ? "" : tableOf("Category, at the peak", categories))
        << (sizes ? tableOf("Sizes", *sizes) : "") << tableOf("Live at the peak", atPeak);
}

void writeDiffJson(const Solution& before, const Solution& after, std::optional<GroupBy> by, std::ostream& out) {
    JsonWriter json(out);
    const auto writeSide = [&](std::string_view key, const Solution& solution) {
        json.key(key).object([&] {
            json.field("planner", solution.planner().id);
            json.field("total", solution.total());
            json.field("peak_live", solution.problem().live.peak);
            json.fieldUnless("peak_reserved", reservedBytes(solution.problem()).peak);
            if (const auto& needs = solution.problem().runtime)
                json.key("runtime").object([&] { writeRuntimeFigures(json, *needs, solution.total()); });
        });
    };
    const auto writeChange = [&](const Change& change) {
        json.field("name", change.name);
        json.fieldUnless("former_name", change.formerName);
        json.fieldOrNull("before", change.before);
        json.fieldOrNull("after", change.after);
    };
    const ChangeLists lists = changeListsOf(before.problem(), after.problem(), by);
    json.object([&] {
        writeSide("before", before);
        writeSide("after", after);
        json.objects("changes", lists.sizes ? *lists.sizes : lists.atPeak, writeChange);
        if (!lists.categories.empty()) json.objects("categories", lists.categories, writeChange);
        json.objects("at_peak", lists.atPeak, writeChange);
    });
}

}  // namespace stowage
