#pragma once

#include "core/lower/problem.h"

namespace stowage {

enum class ArenaId : std::uint32_t {};

struct Arena {
    PoolId pool{};
    Bytes size = 0;
    bool pageLocked = false;  // Host memory that a device copies to or from, so it should be page-locked.

    bool operator==(const Arena&) const = default;
};

struct Placement {
    ArenaId arena{};
    Bytes offset = 0;

    bool operator==(const Placement&) const = default;
};

struct FlowRecord;

// A planner's answer. Nothing is shown or written until it has been verified: see Solution.
struct Plan {
    IdVector<ArenaId, Arena> arenas;
    IdVector<BlockId, Placement> placements;
    std::vector<Bytes> provedBounds;          // Parallel to Problem::pools, if the planner knows better than those.
    std::shared_ptr<const Problem> restated;  // If the planner has its own idea of the blocks, it places these.
    std::shared_ptr<const FlowRecord> flow;   // How ccv came to it. Such a plan holds under every schedule.

    Bytes total() const {
        Bytes sum = 0;
        for (const Arena& arena : arenas) sum += arena.size;
        return sum;
    }

    Placement placementOf(const Item& item) const {
        return {placements[item.block].arena, placements[item.block].offset + item.offsetInBlock};
    }

    bool operator==(const Plan& other) const { return arenas == other.arenas && placements == other.placements; }
};

}  // namespace stowage
