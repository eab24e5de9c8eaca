#pragma once

#include "core/plan/search/piece_tree.h"

namespace stowage::search {

// The best-fit skyline heuristic of strip packing. Each valley of the skyline takes the piece with the highest priority
// that fits inside it or, if there is none, rises to the lower of its neighbours. The skyline starts on top of the
// pinned pieces. No pair of pieces is ever compared, so the time is about O(n log n) however many are live at once.
// Returns nothing if it is interrupted.
std::optional<Offsets> packBySkyline(const Packing& packing, const PieceTree& tree, std::span<const float> priorities,
                                     WorkBudget& budget);

}  // namespace stowage::search
