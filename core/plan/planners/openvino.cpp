// OpenVINO's MemorySolver: largest first, then by lifetime. It moves a box up over each obstacle in turn, which
// never skips a free offset and is therefore first fit.
#include "core/plan/planners/planners.h"

namespace stowage {
namespace {

std::vector<PieceId> openvinoOrder(const Problem& problem, const Packing& packing) {
    return orderedBy(packing, [&](const Piece& piece) {
        const Lifetime life = problem.blocks[piece.block].life;
        return std::tuple(-piece.size, life.first, life.last);
    });
}

}  // namespace

const GreedyRule openvinoRule{.order = openvinoOrder, .fit = Fit::Lowest};

}  // namespace stowage
