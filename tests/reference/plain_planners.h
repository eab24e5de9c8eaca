#pragma once

#include "core/lower/problem.h"

namespace stowage::test {

// A greedy planner as its rule reads, comparing each block with every one placed before it: O(n²). It is the oracle
// for the indexed planners and the yardstick for their speed. One pool only; returns an offset for each block.
std::vector<Bytes> planPlainly(const Problem& problem, std::string_view planner);

// The least height of all, by first fit in every order. For up to about eight blocks of one pool.
Bytes leastHeight(const Problem& problem);

}  // namespace stowage::test
