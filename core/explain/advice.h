#pragma once

#include "core/model/edit.h"
#include "core/verify/solution.h"

namespace stowage {

// A change that has been planned, so that its saving is known.
struct Suggestion {
    std::string title;
    std::string detail;
    Options options;  // The options that the change sets. They always include the planner.
    Edit edit;        // The whole change: the options, a new order, and what a what-if does to tensors.
    Bytes total = 0;
    Bytes saving = 0;
};

struct Advice {
    std::vector<Suggestion> suggestions;  // Options alone achieve these. The largest saving comes first.
    std::vector<Suggestion> whatIfs;      // These need a change to the model. The largest saving comes first.
    std::vector<Suggestion> ruledOut;     // They save nothing, and their details say why.
};

// Tries about a dozen changes, and calls `onInterim` with the advice so far after each. `document` is the solution's
// document as it was before any reordering that its options asked for.
Result<Advice> adviceFor(const Document& document, const Solution& solution, const PlanContext& context,
                         const std::function<void(const Advice&)>& onInterim = {});

}  // namespace stowage
