#pragma once

#include "core/lower/problem.h"
#include "core/model/edit.h"

namespace stowage {

// A change to the model that might lower its peak. The edit is of Problem::document, and marks its tensors as what-ifs.
struct WhatIf {
    std::string title;
    std::string detail;
    Edit edit;
};

// Proposes to offload the largest tensors that are idle at the peak, and to halve the largest floating-point ones that
// are live there. In a trace, each proposal covers all the blocks of one source line, in every iteration.
std::vector<WhatIf> whatIfsOf(const Problem& problem);

}  // namespace stowage
