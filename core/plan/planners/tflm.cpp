// TensorFlow Lite Micro's GreedyMemoryPlanner: largest first, at the lowest free offset. Of equal sizes it takes the
// one added last, which on a chain of equal tensors can cost a third of the arena.
#include "core/plan/planners/planners.h"

namespace stowage {
namespace {

std::vector<PieceId> tflmOrder(const Problem& /*problem*/, const Packing& packing) {
    return orderedBy(packing, [](const Piece& piece) { return std::pair(-piece.size, ~indexOf(piece.block)); });
}

}  // namespace

const GreedyRule tflmRule{.order = tflmOrder, .fit = Fit::Lowest};

}  // namespace stowage
