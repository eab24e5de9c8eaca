#include "app/cli/simulation_report.h"

#include "app/cli/text_table.h"
#include "core/trace/simulation_description.h"

namespace stowage {

std::string simulationReport(const Simulation& simulation) {
    std::string text = describeVerdict(simulation) + '\n';
    if (const SimulatedRun* best = recommendedRun(simulation)) text += fmt::format("\n  {}\n", exportLineOf(*best));
    std::vector<TextRow> rows{{"Setting on " + printable(simulation.pool), "Least capacity", "Peak reserved",
                               simulation.capacity ? "On " + formatBytes(*simulation.capacity) : ""}};
    for (const SimulatedRun& run : simulation.runs)
        rows.push_back({titleOf(simulation, run), formatRange(run.leastCapacity), formatRange(run.peakReserved),
                        describeOutcome(simulation, run)});
    return fmt::format("{}\n{}\n{}\n", text, formatTable(rows, "<>><"), describeBasis(simulation));
}

void writeSimulationJson(JsonWriter& json, const Simulation& simulation) {
    json.field("pool", simulation.pool);
    json.field("exact", simulation.estimateBecause.empty());
    json.fieldUnless("estimate_because", simulation.estimateBecause);
    json.field("allocations", simulation.allocations);
    json.field("reproduced", simulation.reproduced);
    json.field("recorded_conf", simulation.recordedConf);
    json.field("peak_live", simulation.peakLive);
    json.field("ran_out_of_memory", simulation.ranOutOfMemory);
    json.field("capacity", simulation.capacity);
    json.field("verdict", describeVerdict(simulation));
    if (const SimulatedRun* best = recommendedRun(simulation)) json.field("recommended", best->conf);
    json.objects("runs", simulation.runs, [&](const SimulatedRun& run) {
        json.field("conf", run.conf);
        json.field("peak_reserved", std::vector{run.peakReserved.low, run.peakReserved.high});
        json.field("least_capacity", std::vector{run.leastCapacity.low, run.leastCapacity.high});
        json.fieldUnless("sampled", run.isSampled);
        if (run.outcome) json.field("gets_through", runOutcomeWords[*run.outcome]);
    });
}

}  // namespace stowage
