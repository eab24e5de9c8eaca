#include "core/explain/sweep_description.h"

#include "core/trace/recorded_workload.h"
#include "core/verify/caveats.h"

#include <fmt/ranges.h>

namespace stowage {

std::string describeFit(const SweepPoint& point) {
    if (point.state == SweepPoint::State::Failed) return "failed";
    const bool incomplete = point.state == SweepPoint::State::Incomplete;
    if (point.failsInAllocator)
        return point.expandableSegmentsHelp ? "too fragmented, unless with expandable_segments:True" : "too fragmented";
    if (point.exceeds())
        return fmt::format("{} over{}", formatBytes(-point.budget->spare()), incomplete ? ", and incomplete" : "");
    if (incomplete) return "incomplete";
    return point.budget ? fmt::format("{} fit · {} spare", point.counted, formatBytes(point.budget->spare())) : "";
}

std::string describeWarnings(const SweepPoint& point) {
    return point.warnings.empty() ? point.trouble : fmt::to_string(fmt::join(point.warnings, "; "));
}

std::string describeBasis(const DimensionSweep& sweep) {
    if (sweep.planner) return std::string(sweep.planner->title);
    return "an estimate from " + describeRuns(*sweep.document.trace->pair);
}

std::string describeExcluded(const DimensionSweep& sweep) {
    if (sweep.planner) return sweep.document.excludes;
    const TracedDevice* device = deviceOfMostInterest(sweep.document);
    if (sweep.limit && device && isCudaDevice(*device) && !sweep.document.options.steps)
        return "the CUDA context and other processes, which a reserve can cover";
    return describeAllocatorOverhead(sweep.document);
}

std::string describeLargest(const DimensionSweep& sweep) {
    const auto& [fitting, beyond] = *sweep.limit;
    if (!fitting) return beyond->exceeds() ? "none" : "unknown";
    return beyond ? fmt::format("{} = {}", printable(sweep.dimension), groupDigits(fitting->value)) : "any";
}

std::string explainLargest(const DimensionSweep& sweep) {
    const auto& [fitting, beyond] = *sweep.limit;
    if (!beyond) return fmt::format("{} still fit at {}", fitting->counted, groupDigits(fitting->value));
    const std::string counted = fitting ? fmt::format("for {}; ", fitting->counted) : "";
    const std::string place = fmt::format("{}at {}", counted, groupDigits(beyond->value));
    if (!beyond->exceeds()) return fmt::format("{}, {}", place, describeWarnings(*beyond));
    if (!sweep.planner) return fmt::format("{} they are {}; {}", place, describeFit(*beyond), describeBasis(sweep));
    return fmt::format("{} it is {}; {}", place, describeFit(*beyond),
                       beyond->cannotFit ? "no plan can fit" : "a better plan may fit");
}

std::string describeOtherDimensions(const DimensionSweep& sweep) {
    const auto& dims = sweep.document.options.dims;
    std::vector<std::string> parts;
    for (const std::string& name : sweep.document.dimensions) {
        if (name != sweep.dimension)
            parts.push_back(fmt::format("{} = {}", name, dims.contains(name) ? dims.at(name) : "1 (unbound)"));
    }
    return printable(fmt::to_string(fmt::join(parts, ", ")));
}

}  // namespace stowage
