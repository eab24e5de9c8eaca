#pragma once

#include "core/lower/problem.h"

namespace stowage::html {

// Returns an SVG element with the live bytes over the steps, stacked by category or by the largest groups, and a
// legend.
std::string timelineOf(const Problem& problem);

}  // namespace stowage::html
