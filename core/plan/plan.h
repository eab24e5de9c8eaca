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
struct SearchRecord;

// What a plan promises beyond its offsets.
struct PlanTraits {
    bool holdsInAnySchedule = false;  // Ops may run in any order that respects the data flow, parallel ones too.
    bool usesBuffers = false;         // A pool has many arenas, called buffers, each of which may be page-locked.
    bool scratchMoved = false;        // The runtime puts kernel scratch elsewhere than the planner did.
};

// A planner's answer. Nothing is shown or written until it has been verified: see Solution.
struct Plan {
    IdVector<ArenaId, Arena> arenas;
    IdVector<BlockId, Placement> placements;
    PlanTraits traits;
    // For each of Problem::pools, a lower bound that the planner has proved. Empty if it has proved none.
    std::vector<Bytes> provedBounds;
    // A planner that forms blocks of its own returns the problem that has them. Otherwise this is null.
    std::shared_ptr<const Problem> restated;
    // A planner that passes bytes from block to block records its decisions, for the replay and the JSON export.
    std::shared_ptr<const FlowRecord> flowRecord;
    // A planner that searches records how its plan and its bound came about, for the replay.
    std::shared_ptr<const SearchRecord> searchRecord;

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
