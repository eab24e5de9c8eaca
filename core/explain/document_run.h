#pragma once

#include "core/alloc/run.h"
#include "core/alloc/workload.h"
#include "core/verify/solution.h"

// Run-time allocators that serve a document's tensors, to show what planning ahead is worth.
namespace stowage {

struct DocumentRun {
    std::shared_ptr<const Problem> problem;  // This has only the pool that makes the requests.
    Workload workload;                       // There is one call for each request of the runs.
    std::vector<RunPtr> runs;
};

// Runs the pool with the most bytes through the allocators of `setup`, whose requests are ignored. An allocator without
// a capacity gets one that just suffices. A buddy space follows the document's options.
Result<DocumentRun> runDocument(std::shared_ptr<const Problem> problem, Script setup, const std::stop_token& stop = {});

// Returns the addresses of the first run as a verified plan. Its segments are stacked in one arena.
Result<Solution> layoutOf(const DocumentRun& run);

}  // namespace stowage
