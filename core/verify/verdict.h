#pragma once

#include "core/verify/solution.h"
#include "core/plan/budget.h"

namespace stowage {

enum class Verdict : std::uint8_t { NoCapacity, Fits, Exceeds, Unknown };

constexpr bool holds(Verdict verdict) {
    return verdict == Verdict::NoCapacity || verdict == Verdict::Fits;
}

std::vector<Budget> budgetsOf(const Solution& solution);

// The one with the least to spare. Nothing without a capacity.
std::optional<Budget> tightestBudgetOf(const Solution& solution);

// Whether even the lower bound exceeds a capacity.
bool provedNotToFit(const Solution& solution);

// Unknown if it would fit but for tensors of unknown size, or unbound dimensions.
Verdict verdictOf(const Solution& solution);

// "fits · 18 KiB spare", "cannot fit, proved · 6 KiB over", "not found yet · 6 KiB over", "unknown". Empty without a
// capacity.
std::string describeVerdict(const Solution& solution);

// The budget that binds this arena on its own, with `arenas` counting that arena only. Nothing where several arenas
// share one capacity.
std::optional<Budget> budgetOfArena(const Solution& solution, ArenaId arena);

}  // namespace stowage
