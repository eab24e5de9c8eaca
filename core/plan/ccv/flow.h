#pragma once

#include "core/plan/ccv/order.h"
#include "core/plan/plan.h"

#include <stop_token>

namespace stowage::ccv {

enum class ClaimId : std::uint32_t {};

// A block, as the allocation flow graph sees it.
struct Claim {
    Bytes size = 0;  // Rounded, and above 0.
    PoolId pool{};
    Touches touches;
    bool pageLocked = false;
    std::optional<ClaimId> companion;  // A later block that must get the same position.
};

// Bytes that one block has finished with and that another uses next. No `from` is the start, and no `to` the end.
struct Edge {
    std::optional<ClaimId> from;
    std::optional<ClaimId> to;
    Placement at;
    Bytes length = 0;
};

struct Turn {
    ClaimId claim{};
    std::optional<Edge> edge;    // As it was when the block took its first bytes. Nothing if a buffer was opened.
    std::size_t rivals = 0;      // Unplaced blocks that it interfered with.
    std::size_t passedOver = 0;  // Candidates before it that fitted no edge.
};

struct Allocation {
    IdVector<ArenaId, Arena> buffers;
    IdVector<ClaimId, Placement> placements;
    std::vector<Edge> edges;  // Those with bytes left.
    std::vector<Turn> turns;
};

// Largest first, each block into the edge that is tightest in time, or else into a new buffer. O(n²).
Result<Allocation> allocate(const IdVector<ClaimId, Claim>& claims, const Order& order, const std::stop_token& stop);

}  // namespace stowage::ccv
