#pragma once

#include "core/model/problem.h"

namespace stowage::test {

// A greedy planner as its rule reads, comparing each block with every one placed before it: O(n²). It is the oracle
// for the indexed planners and the yardstick for their speed. One pool only; returns an offset for each block.
std::vector<Bytes> planPlainly(const Problem& problem, std::string_view planner);

}  // namespace stowage::test
