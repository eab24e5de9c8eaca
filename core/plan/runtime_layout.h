#pragma once

#include "core/plan/planner.h"

// A model can carry offsets for its tensors, but not for kernel scratch. TFLite Micro fits that around them by its own
// greedy rule, so a plan for a target is true only once its scratch has been moved to where the runtime puts it.
namespace stowage {

// Runs a planner. With a target, its plan and its interim plans have their scratch where the runtime puts it.
Result<Plan> runPlanner(const Planner& planner, const Problem& problem, const PlanContext& context);

}  // namespace stowage
