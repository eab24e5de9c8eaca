#pragma once

#include "core/io/import.h"
#include "core/verify/solution.h"

// The way from a file that has been read to a verified plan: bind the options, reorder, lower, plan and verify. The
// command, the window, lessons and the library all take it through runPipeline, or stop after one of its first stages.
// Errors begin with the file's name.
namespace stowage {

struct PipelineRequest {
    Options overrides;  // These replace the file's own options.
    // An editor sets this. The order that a search finds then becomes the document's own, and holds through edits.
    bool adoptsOrder = false;
    PlanContext context;
    std::function<void(const std::string&)> onWarning;
    std::function<void(const Planner&)> onPlanning;  // Is called just before the planner starts.
};

struct LoadedProblem {
    Document beforeReordering;
    std::shared_ptr<const Problem> problem;
    std::vector<std::string> contradictions;  // As in ImportedDocument.
};

struct PlannedFile : LoadedProblem {
    Solution solution;  // No pins collide in it.
};

Result<PlannedFile> runPipeline(ImportedDocument import, const PipelineRequest& request = {});

// Stops after lowering, for callers that run several planners or none.
Result<LoadedProblem> loadProblem(ImportedDocument import, const PipelineRequest& request = {});
// Stops after reordering, for callers that change the document before they lower it.
Result<Document> loadDocument(ImportedDocument import, const PipelineRequest& request = {});

// Restricts a freshly imported trace of several devices to the one that the window shows first.
void openAtDeviceOfMostInterest(ImportedDocument& import);

}  // namespace stowage
