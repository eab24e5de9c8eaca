#pragma once

#include "core/plan/budget.h"
#include "core/verify/solution.h"

namespace stowage {

enum class Verdict : std::uint8_t { NoCapacity, Fits, Exceeds, Unknown };

constexpr bool holds(Verdict verdict) {
    return verdict == Verdict::NoCapacity || verdict == Verdict::Fits;
}

std::vector<Budget> budgetsOf(const Solution& solution);

// Returns the budget with the fewest bytes to spare, if there is a capacity.
std::optional<Budget> tightestBudgetOf(const Solution& solution);

// Whether even the lower bound exceeds a capacity.
bool provedNotToFit(const Solution& solution);

// The verdict is Unknown if the plan fits, but a size is unknown or a dimension is unbound.
Verdict verdictOf(const Solution& solution);

// "fits · 18 KiB spare", "cannot fit, proved · 6 KiB over", "not found yet · 6 KiB over", "unknown". Empty without a
// capacity.
std::string describeVerdict(const Solution& solution);

// Returns the budget that applies to this arena alone. There is none if several arenas share one capacity.
std::optional<Budget> budgetOfArena(const Solution& solution, ArenaId arena);

}  // namespace stowage
