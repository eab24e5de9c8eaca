#pragma once

#include "core/model/edit.h"
#include "core/trace/simulation.h"
#include "core/verify/solution.h"

namespace stowage {

// A change that has been planned, so that its saving is known.
struct Suggestion {
    std::string title;
    std::string detail;
    Options options;              // The options that the change sets. They always include the planner.
    Edit edit;                    // The whole change: the options, a new order, and what a what-if does to tensors.
    Bytes total = 0;              // With a target this is the whole arena.
    Bytes saving = 0;             // This is 0, or else at least 1% of the baseline.
    std::string estimateBecause;  // Says what the saving assumes. It is empty if the saving is exact.
    std::string code;             // Only a fix has this: what to write in the program.
};

// Returns the detail of a suggestion and, if it saves anything, whether that figure is exact or an estimate.
std::string describe(const Suggestion& suggestion);

struct Advice {
    // The parts are finished in this order.
    enum class Part : std::uint8_t { Fixes, Allocator, Suggestions, WhatIfs, None };

    Part pending = Part::None;  // While the advice is being worked out, this is the first part that may still change.
    std::optional<Simulation> allocator;  // For a run on a GPU: what the settings of PyTorch's allocator would do.
    std::vector<Suggestion> fixes;        // For a PyTorch program. Their totals are peaks of live memory.
    std::vector<Suggestion> suggestions;  // Options alone achieve these. The largest saving comes first.
    std::vector<Suggestion> whatIfs;      // These need a change to the model. The largest saving comes first.
    std::vector<Suggestion> ruledOut;     // They save nothing, and their details say why.
};

// Tries about a dozen changes, and calls `onInterim` with the advice so far after each, on the caller's thread. The
// advice does not depend on the number of threads. `document` is the solution's document as it was before any
// reordering that its options asked for.
Result<Advice> adviceFor(const Document& document, const Solution& solution, const PlanContext& context,
                         const std::function<void(const Advice&)>& onInterim = {});

}  // namespace stowage
