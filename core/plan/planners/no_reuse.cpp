// Gives every block its own bytes, above any pins: the baseline that reuse is measured against. O(n).
#include "core/plan/planners/planners.h"

namespace stowage {

Result<Plan> planNoReuse(const Problem& problem, const PlanContext& /*context*/) {
    return planEachPool(problem, [](const Packing& packing) {
        Offsets offsets = pinnedOffsets(packing);
        Bytes top = pinnedHeight(packing);
        for (const PieceId id : packing.pieces.ids()) {
            const Piece& piece = packing.pieces[id];
            if (piece.pin) continue;
            offsets[id] = alignUp(top, piece.alignment);
            top = offsets[id] + piece.size;
        }
        return offsets;
    });
}

}  // namespace stowage
