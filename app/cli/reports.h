#pragma once

#include "core/explain/target_comparison.h"

#include <iosfwd>

// What the commands print.
namespace stowage {

struct Trial {
    const Planner* planner = nullptr;
    Result<Solution> solution;
    double seconds = 0;
};

std::string headingOf(const Problem& problem);

// Describes the out-of-memory events of a trace. The text is empty if there are none.
std::string describeFailures(const Problem& problem);

std::string summaryReport(const Solution& solution);
std::string comparisonReport(const Problem& problem, std::span<const Trial> trials);
void writeComparisonJson(const Problem& problem, std::span<const Trial> trials, std::span<const TargetTrial> targets,
                         std::ostream& out);
std::string plannersReport();

}  // namespace stowage
