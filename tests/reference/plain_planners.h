#pragma once

#include "core/lower/problem.h"

namespace stowage::test {

// A naive greedy planner, which compares each block with every one placed before it, in O(n²) time. It is the oracle
// for the indexed planners and the baseline for their speed. It handles one pool, and returns each block's offset.
std::vector<Bytes> planPlainly(const Problem& problem, std::string_view planner);

// Finds the optimum by trying first fit in every order. It is practical for up to about eight blocks of one pool.
Bytes leastHeight(const Problem& problem);

}  // namespace stowage::test
