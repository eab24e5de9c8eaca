#pragma once

#include "core/plan/ccv/region_plan.h"

// How the buffers of loops and choices, which are planned already, become part of the plan around them.
namespace stowage::ccv {

// Marks the blocks that hold the results of unrolled loops, which limits how they fold. It runs before folding.
void markRotatingResults(const DocumentInfo& info, const RegionPlans& inner, RegionPlan& plan);

// Puts each inner buffer into an operand's block, or into scratch that the branches share. It runs after folding.
void placeInnerBuffers(const DocumentInfo& info, const RegionPlans& inner, RegionPlan& plan);

}  // namespace stowage::ccv
