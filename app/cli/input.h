#pragma once

#include "app/arguments.h"
#include "core/pipeline/pipeline.h"

// Takes a command's file through the pipeline, with progress and warnings on standard error.
namespace stowage {

void warn(const std::string& file, std::span<const std::string> warnings);

// Reads the file, and joins it with any other models or a second run.
Result<ImportedDocument> readInput(const CliArguments& arguments);
// Loads the file for a command that chooses the planners itself, or needs none.
Result<LoadedProblem> loadInput(const CliArguments& arguments);
Result<LoadedProblem> loadInput(Result<ImportedDocument> import, const CliArguments& arguments);
// Plans the file with the planner that the options or the file choose.
Result<PlannedFile> planInput(const CliArguments& arguments);
Result<Solution> planWith(const LoadedProblem& input, const Planner& planner, const CliArguments& arguments);

}  // namespace stowage
