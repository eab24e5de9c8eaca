#pragma once

#include "core/plan/plan.h"

namespace stowage {

// One capacity and what counts against it.
struct Budget {
    std::string pool;  // The name of a pool, or allPools.
    Bytes capacity = 0;
    Bytes reserve = 0;
    Bytes unseen = 0;   // What a traced program had allocated before the trace began, and kept throughout.
    Bytes runtime = 0;  // What a target needs on top of the plan: the tail, and any further room for loading.
    Bytes arenas = 0;

    Bytes room() const { return capacity - reserve - unseen - runtime; }
    Bytes spare() const { return room() - arenas; }
};

// A capacity for all pools bounds their sum, and every reserve counts against it. A pool's own capacity has to hold
// that pool's reserve, and also the general reserve if there is no other pool.
std::vector<Budget> budgetsOf(const Problem& problem, std::span<const Arena> arenas);
bool exceedsCapacity(const Problem& problem, std::span<const Arena> arenas);

}  // namespace stowage
