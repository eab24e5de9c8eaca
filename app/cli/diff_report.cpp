#include "app/cli/diff_report.h"

#include "app/cli/text_table.h"
#include "core/analysis/allocator_state.h"
#include "core/analysis/changes.h"
#include "core/io/json/json_writer.h"

#include <ostream>

namespace stowage {
namespace {

struct Listed {
    std::vector<Change> changes;
    std::optional<std::vector<Change>> atPeak;  // Where the first list is of sizes.
};

Listed changesFor(const Problem& before, const Problem& after, std::optional<GroupBy> by) {
    if (by || areComparedAtPeak(before, after)) return {peakChanges(before, after, by.value_or(GroupBy::Source))};
    return {sizeChanges(before, after), peakChanges(before, after, GroupBy::Tensor)};
}

std::string tableOf(std::string_view heading, std::span<const Change> changes) {
    constexpr std::size_t mostShown = 20;
    if (changes.empty()) return fmt::format("\n  {}: no change\n", heading);
    const auto cell = [](std::optional<Bytes> bytes) { return bytes ? groupDigits(*bytes) : "none"; };
    std::vector<TextRow> rows{{"Before", "After", "Change", std::string(heading)}};
    for (const Change& change : changes.first(std::min(changes.size(), mostShown))) {
        rows.push_back(
            {cell(change.before), cell(change.after), formatByteChange(change.growth()), printable(labelOf(change))});
    }
    if (changes.size() > mostShown)
        rows.push_back({"", "", "", "and " + counted(changes.size() - mostShown, "smaller change")});
    return '\n' + formatTable(rows, ">>><");
}

}  // namespace

void writeDiffReport(const Solution& before, const Solution& after, std::optional<GroupBy> by, std::ostream& out) {
    std::vector<TextRow> rows{{"", "Before", "After", "Change"}};
    const auto add = [&rows](const char* label, Bytes was, Bytes is) {
        rows.push_back({label, formatBytesInFull(was), formatBytesInFull(is), formatByteChange(is - was)});
    };
    add("Peak", before.problem().live.peak, after.problem().live.peak);
    add("Arena", before.total(), after.total());
    if (const Bytes was = reservedBytes(before.problem()).peak, is = reservedBytes(after.problem()).peak;
        was > 0 && is > 0)
        add("Reserved", was, is);

    const auto [changes, atPeak] = changesFor(before.problem(), after.problem(), by);
    out << fmt::format("{} → {}\n\n", printable(before.problem().document.name),
                       printable(after.problem().document.name))
        << formatTable(rows, "<>>>") << (atPeak ? tableOf("Sizes", changes) : "")
        << tableOf("Live at the peak", atPeak.value_or(changes));
}

void writeDiffJson(const Solution& before, const Solution& after, std::optional<GroupBy> by, std::ostream& out) {
    JsonWriter json(out);
    const auto writeSide = [&](std::string_view key, const Solution& solution) {
        json.key(key).object([&] {
            json.field("planner", solution.planner().id);
            json.field("total", solution.total());
            json.field("peak_live", solution.problem().live.peak);
            json.fieldUnless("peak_reserved", reservedBytes(solution.problem()).peak);
        });
    };
    const auto writeChange = [&](const Change& change) {
        json.field("name", change.name);
        json.fieldUnless("former_name", change.formerName);
        for (const auto& [key, bytes] : {std::pair{"before", change.before}, {"after", change.after}})
            bytes ? json.field(key, *bytes) : json.field(key, std::nullopt);
    };
    const Listed listed = changesFor(before.problem(), after.problem(), by);
    json.object([&] {
        writeSide("before", before);
        writeSide("after", after);
        json.objects("changes", listed.changes, writeChange);
        if (listed.atPeak) json.objects("at_peak", *listed.atPeak, writeChange);
    });
}

}  // namespace stowage
