#pragma once

#include "core/plan/ccv/region_plan.h"

// How the buffers of loops and choices, which are planned already, become part of the plan around them.
namespace stowage::ccv {

// Before folding: tells the blocks of unrolled loops' results what they may not take part in.
void markRotatingResults(const Model& model, const RegionPlans& inner, RegionPlan& plan);

// After folding: each inner buffer goes into the block of an operand, or into scratch that the branches share.
void hostInnerBuffers(const Model& model, const RegionPlans& inner, RegionPlan& plan);

}  // namespace stowage::ccv
