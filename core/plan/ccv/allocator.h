#pragma once

#include "core/plan/ccv/partial_order.h"
#include "core/plan/plan.h"

#include <stop_token>

namespace stowage::ccv {

enum class RequestId : std::uint32_t {};

// A block that needs a place in a buffer.
struct Request {
    Bytes size = 0;  // The size is rounded, and above 0.
    PoolId pool{};
    LiveRange life;
    bool pageLocked = false;
    std::optional<RequestId> companion;  // A later block that must get the same position.
};

// An edge of ccv's allocation flow graph: bytes that one block has finished with and that another uses next. An edge
// without `from` is free from the start of the run, and one without `to` is free until its end.
struct Edge {
    std::optional<RequestId> from;
    std::optional<RequestId> to;
    Placement at;
    Bytes length = 0;
};

// How one block was placed.
struct Turn {
    RequestId request{};
    std::optional<Edge> edge;    // The edge that the block took, before it was split. A new buffer has none.
    std::size_t degree = 0;      // How many unplaced blocks it interfered with.
    std::size_t passedOver = 0;  // How many candidates that ranked higher fitted no edge.
};

struct Allocation {
    IdVector<ArenaId, Arena> buffers;
    IdVector<RequestId, Placement> placements;
    std::vector<Edge> edges;  // The edges that have bytes left.
    std::vector<Turn> turns;
};

// Places the largest blocks first, each into the edge that is tightest in time, or else into a new buffer. O(n²).
Result<Allocation> allocate(const IdVector<RequestId, Request>& requests, const PartialOrder& order,
                            const std::stop_token& stop);

}  // namespace stowage::ccv
