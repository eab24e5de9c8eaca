// Greedy by breadth (Pisarchyk and Lee, "Efficient Memory Management for Deep Neural Net Inference", 2020): steps are
// visited from the fullest down, and the unplaced tensors of each go in by size, into the tightest gap.
#include "core/plan/planners/planners.h"
#include "core/plan/section_loads.h"

namespace stowage {
namespace {

// A piece is placed when the fullest of its sections is visited, so it is enough to sort the pieces by that section.
std::vector<PieceId> breadthOrder(const Problem& /*problem*/, const Packing& packing) {
    const SectionLoads loads(packing);
    return orderedBy(packing, [&](const Piece& piece) {
        const auto [breadth, section] = loads.fullestIn(piece.sections);
        return std::tuple(-breadth, section, -piece.size);
    });
}

}  // namespace

const GreedyRule breadthRule{.order = breadthOrder, .fit = Fit::Tightest};

}  // namespace stowage
