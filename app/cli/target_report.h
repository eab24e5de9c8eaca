#pragma once

#include "app/cli/text_table.h"
#include "core/explain/target_comparison.h"
#include "core/io/json/json_writer.h"

// What the commands print about microcontroller targets.
namespace stowage {

std::string targetsReport();

// The rows of a summary that state the whole arena and its parts. There must be a target.
std::vector<TextRow> wholeArenaRows(const Solution& solution);

// Ranks the operators by what they take of the tail. The text is empty unless the model loads on a target.
std::string tailReport(const Problem& problem);
void writeTailJson(JsonWriter& json, const Solution& solution);

// The text is empty if there are no trials.
std::string targetComparisonReport(std::span<const TargetTrial> trials);
void writeTargetComparisonJson(JsonWriter& json, std::span<const TargetTrial> trials);

}  // namespace stowage
