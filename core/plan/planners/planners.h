#pragma once

#include "core/plan/greedy.h"

// What each file in this folder offers to the table in table.cpp.
namespace stowage {

extern const GreedyRule breadthRule;
extern const GreedyRule openvinoRule;
extern const GreedyRule tflmRule;
extern const GreedyRule xnnpackRule;

Result<Plan> planAuto(const Problem& problem, const PlanContext& context);
Result<Plan> planBuddy(const Problem& problem, const PlanContext& context);
Result<Plan> planCcv(const Problem& problem, const PlanContext& context);
Result<Plan> planNoReuse(const Problem& problem, const PlanContext& context);
Result<Plan> planRecorded(const Problem& problem, const PlanContext& context);

bool ccvMayGetBelow(const Problem& problem, Bytes bound);
bool recordMayGetBelow(const Problem& problem, Bytes bound);

// A block of size 0 needs no recorded offset for the problem to count as fully recorded.
bool hasRecordedOffsets(const Problem& problem);
bool isFullyRecorded(const Problem& problem);

}  // namespace stowage
