#pragma once

#include "core/analysis/solution.h"

namespace stowage {

// One capacity and what counts against it.
struct Budget {
    std::string pool;  // Or allPools.
    Bytes capacity = 0;
    Bytes reserve = 0;
    Bytes arenas = 0;

    Bytes spare() const { return capacity - arenas - reserve; }
};

enum class Verdict : std::uint8_t { NoCapacity, Fits, Exceeds, Unknown };

constexpr bool holds(Verdict verdict) {
    return verdict == Verdict::NoCapacity || verdict == Verdict::Fits;
}

// A capacity for all pools bounds their sum, and every reserve counts against it. A pool's own capacity bears that
// pool's reserve, and also the general one if it is the only pool.
std::vector<Budget> budgetsOf(const Solution& solution);

// Unknown if it would fit but for tensors of unknown size.
Verdict verdictOf(const Solution& solution);

// "fits · 18 KiB spare", "6 KiB over", "unknown". Empty without a capacity.
std::string describeVerdict(const Solution& solution);

// The budget that binds this arena on its own, with `arenas` counting that arena only. Nothing where several arenas
// share one capacity.
std::optional<Budget> budgetOfArena(const Solution& solution, ArenaId arena);

}  // namespace stowage
