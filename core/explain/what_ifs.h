#pragma once

#include "core/model/edit.h"
#include "core/lower/problem.h"

namespace stowage {

// A change to the model that might lower its peak, as an edit of Problem::source that marks what it touches.
struct WhatIf {
    std::string title;
    std::string detail;
    Edit edit;
};

// Offloading the largest of what idles across the peak, and halving the largest of what is live there. In a trace these
// apply to all the blocks of a source line.
std::vector<WhatIf> whatIfsOf(const Problem& problem);

}  // namespace stowage
