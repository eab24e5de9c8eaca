#pragma once

#include "core/model/problem.h"

namespace stowage {

enum class ArenaId : std::uint32_t {};

struct Arena {
    PoolId pool{};
    Bytes size = 0;

    bool operator==(const Arena&) const = default;
};

struct Placement {
    ArenaId arena{};
    Bytes offset = 0;

    bool operator==(const Placement&) const = default;
};

// A planner's answer. Nothing is shown or written until it has been verified: see Solution.
struct Plan {
    IdVector<ArenaId, Arena> arenas;
    IdVector<BlockId, Placement> placements;

    Bytes total() const {
        Bytes sum = 0;
        for (const Arena& arena : arenas) sum += arena.size;
        return sum;
    }

    Placement placementOf(const Item& item) const {
        return {placements[item.block].arena, placements[item.block].offset + item.offsetInBlock};
    }

    bool operator==(const Plan&) const = default;
};

}  // namespace stowage
