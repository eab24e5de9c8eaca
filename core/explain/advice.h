#pragma once

#include "core/verify/solution.h"
#include "core/model/edit.h"

namespace stowage {

// A change whose worth has been found by planning it.
struct Suggestion {
    std::string title;
    std::string detail;
    Options options;  // Those that it sets, always with the planner.
    Edit edit;        // All of it: the options, a new order, and what a what-if does to tensors.
    Bytes total = 0;
    Bytes saving = 0;
};

struct Advice {
    std::vector<Suggestion> suggestions;  // Options alone achieve these. The largest saving comes first.
    std::vector<Suggestion> whatIfs;      // These need a change to the model. Likewise.
    std::vector<Suggestion> ruledOut;     // They save nothing, and their details say why.
};

// `document` is the solution's, but as it was before any reordering that its options asked for. Tries about a dozen
// plans, and shows `onInterim` what it has after each.
Result<Advice> adviceFor(const Document& document, const Solution& solution, const PlanContext& context,
                         const std::function<void(const Advice&)>& onInterim = {});

}  // namespace stowage
