#pragma once

#include "core/lower/problem.h"

namespace stowage::order {

// Ops that move as one: a single op, a loop or a choice with all that it holds, or a fused kernel.
enum class TaskId : std::uint32_t {};
using Order = std::vector<TaskId>;

// Which tasks must come before which. They are numbered in the given order.
struct Precedence {
    IdVector<TaskId, Lifetime> steps;
    IdVector<TaskId, std::vector<TaskId>> before;  // Ascending. What follows from others may be missing.
    bool allowsAll = true;                         // No valid order of the ops is ruled out.

    TaskId taskAt(Step step) const;
};

enum class Kernels : std::uint8_t { MayBreak, StayWhole };

// Readers stay between the same writes. Ops that touch state or have no result keep their order, since what they do
// to one another cannot be seen. Fails if a tensor has steps of its own, which would not move with its ops.
Result<Precedence> precedenceOf(const Problem& problem, Kernels kernels);

}  // namespace stowage::order
