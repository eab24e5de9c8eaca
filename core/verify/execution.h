#pragma once

#include "core/plan/plan.h"

namespace stowage {

// Runs the graph symbolically in the plan's memory, through every branch and several iterations of every loop, and
// fails if any read could find its bytes overwritten. The ops run in their listed order, or in any order if the plan
// claims to hold in any schedule. Only the addresses come from the plan; what the ops do comes from the user's
// document. What-ifs are exempt.
Status verifyExecution(const Problem& problem, const Plan& plan);

}  // namespace stowage
