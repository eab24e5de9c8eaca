#include "app/cli/sweep_report.h"

#include "app/cli/text_table.h"
#include "core/explain/sweep_description.h"
#include "core/io/json/json_writer.h"

namespace stowage {
namespace {

TextRow rowOf(const SweepPoint& point) {
    if (point.state == SweepPoint::State::Failed) return {groupDigits(point.value), "", "", "", describeFit(point)};
    return {groupDigits(point.value), formatBytes(point.peak), formatBytes(point.arena), groupDigits(point.arena),
            describeFit(point)};
}

std::vector<TextRow> summaryOf(const DimensionSweep& sweep) {
    std::vector<TextRow> facts{sweep.planner
                                   ? TextRow{"Planner", fmt::format("{} ({})", sweep.planner->title, sweep.planner->id)}
                                   : TextRow{"Peaks", describeBasis(sweep)},
                               {"With", describeOtherDimensions(sweep)}};
    const auto addWarnings = [&](const SweepPoint& point) {
        facts.push_back({"At " + groupDigits(point.value), describeWarnings(point)});
    };
    const auto firstWarned =
        std::ranges::find_if(sweep.points, [](const SweepPoint& point) { return !describeWarnings(point).empty(); });
    if (firstWarned != sweep.points.end()) addWarnings(*firstWarned);
    if (sweep.limit) {
        facts.push_back({"Largest that fits", fmt::format("{} ({})", describeLargest(sweep), explainLargest(sweep))});
        if (sweep.limit->fitting) addWarnings(*sweep.limit->fitting);
    }
    facts.push_back({"Not included", printable(describeExcluded(sweep))});
    std::erase_if(facts, [](const TextRow& row) { return row.back().empty(); });
    return facts;
}

void writePoint(JsonWriter& json, const SweepPoint& point) {
    json.object([&] {
        json.field("value", point.value);
        if (point.state == SweepPoint::State::Failed) {
            json.field("error", point.trouble);
            return;
        }
        json.field("peak_live", point.peak);
        json.field("total", point.arena);
        json.fieldUnless("complete", point.state == SweepPoint::State::Complete, true);
        if (point.fits() || point.exceeds()) json.field("fits", point.fits());
        json.fieldUnless("warnings", point.warnings);
    });
}

}  // namespace

void writeSweepReport(const DimensionSweep& sweep, std::ostream& out) {
    std::vector<TextRow> rows{{printable(sweep.dimension), "Peak", "Arena", "Bytes", sweep.limit ? "Capacity" : ""}};
    for (const SweepPoint& point : sweep.points) rows.push_back(rowOf(point));
    if (!sweep.planner) {
        for (TextRow& row : rows) row.erase(row.begin() + 2);
    }
    out << fmt::format("{}: memory against {}\n\n", printable(sweep.document.name), printable(sweep.dimension))
        << formatTable(rows, sweep.planner ? ">>>><" : ">>><") << '\n'
        << formatTable(summaryOf(sweep), "<<");
}

void writeSweepJson(const DimensionSweep& sweep, std::ostream& out) {
    JsonWriter json(out);
    const auto writeIfAny = [&](std::string_view name, const std::optional<SweepPoint>& point) {
        point ? writePoint(json.key(name), *point) : json.key(name).value(std::nullopt);
    };
    json.object([&] {
        json.field("dimension", sweep.dimension);
        sweep.planner ? json.field("planner", sweep.planner->id) : json.field("prediction", describeBasis(sweep));
        json.fieldUnless("unbound", otherUnboundDimensions(sweep));
        json.fieldUnless("excludes", describeExcluded(sweep));
        json.key("points").list(sweep.points, [&](const SweepPoint& point) { writePoint(json, point); });
        if (!sweep.limit) return;
        if (sweep.limit->fitting) json.field("counted", sweep.limit->fitting->counted);
        writeIfAny("largest_fitting", sweep.limit->fitting);
        writeIfAny("beyond", sweep.limit->beyond);
    });
}

}  // namespace stowage
