#pragma once

#include "core/plan/plan.h"

namespace stowage {

// Runs the graph symbolically in the plan's memory, through every branch and several iterations of every loop, and
// fails if any read could find its bytes overwritten: in the listed order or, for ccv, in any order. It takes what
// ops mean from the user's document and only addresses from the plan. What-ifs are exempt.
Status verifyExecution(const Problem& problem, const Plan& plan);

}  // namespace stowage
