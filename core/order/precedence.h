#pragma once

#include "core/lower/problem.h"

namespace stowage::order {

// A task is a run of ops that move as one: a single op, a loop or a choice with its regions, or a fused kernel.
enum class TaskId : std::uint32_t {};
using TaskOrder = std::vector<TaskId>;

// Which tasks must come before which. They are numbered in the given order.
struct Precedence {
    IdVector<TaskId, Lifetime> steps;
    // Each task's predecessors, ascending. Those that follow by transitivity may be missing.
    IdVector<TaskId, std::vector<TaskId>> predecessors;
    bool allowsAll = true;  // Whether every valid order of the ops is allowed.

    TaskId taskAt(Step step) const;
};

enum class Kernels : std::uint8_t { MayBreak, StayWhole };

// Each read stays between the same two writes. Ops that touch state or have no result keep their order, since their
// effects on one another cannot be seen. Fails if a tensor has steps of its own, which would not move with its ops.
Result<Precedence> precedenceOf(const Problem& problem, Kernels kernels);

}  // namespace stowage::order
