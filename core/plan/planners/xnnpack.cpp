// XNNPACK's memory planner as of June 2025: largest first, into the tightest gap between two neighbours. It never
// looks below the lowest neighbour, and we keep that blind spot so that the plan is the runtime's.
#include "core/plan/planners/planners.h"

namespace stowage {
namespace {

std::vector<PieceId> xnnpackOrder(const Problem& /*problem*/, const Packing& packing) {
    return orderedBy(packing, [](const Piece& piece) { return -piece.size; });
}

}  // namespace

const GreedyRule xnnpackRule{.order = xnnpackOrder, .fit = Fit::TightestBetween};

}  // namespace stowage
