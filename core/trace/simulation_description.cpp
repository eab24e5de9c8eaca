#include "core/trace/simulation_description.h"

#include "core/verify/verdict.h"

namespace stowage {
namespace {

bool needsHelp(const Simulation& simulation) {
    return simulation.asRecorded().outcome.value_or(RunOutcome::Passes) != RunOutcome::Passes;
}

std::string describeDevice(const Simulation& simulation) {
    const std::string size = formatBytes(*simulation.capacity);
    return simulation.capacityIsGiven ? size : fmt::format("the {} that the allocator had", size);
}

std::string describeRescue(const Simulation& simulation) {
    const SimulatedRun* best = recommendedRun(simulation);
    const std::string recorded = formatRange(simulation.asRecorded().leastCapacity);
    if (best) {
        const bool isSure = best->outcome == RunOutcome::Passes;
        return fmt::format("With {}, the run {} on {}{}. It needs {}, against {} as recorded.{}", printable(best->conf),
                           describeOutcome(simulation, *best), describeDevice(simulation),
                           isSure ? "" : ", depending on addresses that cannot be known",
                           formatRange(best->leastCapacity), recorded,
                           simulation.ranOutOfMemory ? " What it would need after that is not recorded." : "");
    }
    if (simulation.asRecorded().outcome == RunOutcome::MayPass)
        return fmt::format("As recorded, the run {} on {}, and no setting makes that sure. It needs {}.",
                           describeOutcome(simulation, simulation.asRecorded()), describeDevice(simulation), recorded);
    if (simulation.peakLive > *simulation.capacity)
        return fmt::format("No setting would help: the live blocks {} take {}, which is {} more than {}.",
                           simulation.ranOutOfMemory ? "and the failed request" : "alone",
                           formatBytes(simulation.peakLive), formatBytes(simulation.peakLive - *simulation.capacity),
                           describeDevice(simulation));
    return fmt::format("No setting that was tried would help: each fails on {}, and the best needs {}.",
                       describeDevice(simulation), formatRange(simulation.runs.front().leastCapacity));
}

}  // namespace

Bytes savingOf(const Simulation& simulation, const SimulatedRun& run) {
    const Bytes baseline = simulation.asRecorded().leastCapacity.low;
    const Bytes gain = baseline - run.leastCapacity.high;
    return isWorthwhile(gain, baseline) ? gain : 0;
}

const SimulatedRun* recommendedRun(const Simulation& simulation) {
    if (!needsHelp(simulation))
        return savingOf(simulation, simulation.runs.front()) > 0 ? &simulation.runs.front() : nullptr;
    const auto best = std::ranges::min_element(simulation.runs, {}, &SimulatedRun::outcome);
    return best->outcome < simulation.asRecorded().outcome ? &*best : nullptr;
}

std::string describeVerdict(const Simulation& simulation) {
    if (needsHelp(simulation)) return describeRescue(simulation);
    const SimulatedRun& recorded = simulation.asRecorded();
    const std::string start = simulation.capacity
                                  ? fmt::format("As recorded, the run {} on {}. ",
                                                describeOutcome(simulation, recorded), describeDevice(simulation))
                                  : "";
    if (const SimulatedRun* best = recommendedRun(simulation))
        return fmt::format("{}With {}, it needs {} of the device instead of {}.", start, printable(best->conf),
                           formatRange(best->leastCapacity), formatRange(recorded.leastCapacity));
    const SimulatedRun& hopeful =
        *std::ranges::min_element(simulation.runs, {}, [](const SimulatedRun& run) { return run.leastCapacity.low; });
    if (isWorthwhile(recorded.leastCapacity.low - hopeful.leastCapacity.low, recorded.leastCapacity.low))
        return fmt::format("{}No setting is sure to help. The run needs {} of the device, and with {} it needs {}.",
                           start, formatRange(recorded.leastCapacity), printable(hopeful.conf),
                           formatRange(hopeful.leastCapacity));
    return fmt::format("{}No setting that was tried would help: none is sure to save 1% of the {} that the run needs.",
                       start, formatRange(recorded.leastCapacity));
}

std::string describeBasis(const Simulation& simulation) {
    std::string text = simulation.estimateBecause.empty() ? "Exact for the recorded requests."
                                                          : fmt::format("An estimate: {}.", simulation.estimateBecause);
    if (simulation.reproduced > 0)
        text += fmt::format(" The replay reproduces {} of the {} recorded addresses.",
                            groupDigits(static_cast<std::int64_t>(simulation.reproduced)),
                            groupDigits(static_cast<std::int64_t>(simulation.allocations)));
    if (std::ranges::any_of(simulation.runs, &SimulatedRun::isSampled))
        text += " Not every capacity was tried, so a range may be wider than shown.";
    return text + " The CUDA context and other processes come on top.";
}

std::string titleOf(const Simulation& simulation, const SimulatedRun& run) {
    if (!run.conf.empty()) return printable(run.conf);
    return simulation.recordedConf.empty() ? "As recorded" : fmt::format("As recorded ({})", simulation.recordedConf);
}

std::string describeOutcome(const Simulation& simulation, const SimulatedRun& run) {
    if (!run.outcome) return {};
    if (run.outcome == RunOutcome::Fails) return "fails";
    return fmt::format("{} {}", run.outcome == RunOutcome::Passes ? "gets" : "may get",
                       simulation.ranOutOfMemory ? "past the failure" : "through");
}

std::string formatRange(ByteRange range) {
    const std::string low = formatBytes(range.low);
    const std::string high = formatBytes(range.high);
    return low == high ? high : fmt::format("{} to {}", low, high);
}

std::string exportLineOf(const SimulatedRun& run) {
    const bool needsQuotes = run.conf.find_first_of("[> ") != std::string::npos;
    return fmt::format("export PYTORCH_CUDA_ALLOC_CONF={0}{1}{0}", needsQuotes ? "'" : "", printable(run.conf));
}

}  // namespace stowage
