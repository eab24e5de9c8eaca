#pragma once

#include "core/plan/search/piece_tree.h"

namespace stowage::search {

// Fills valleys of the skyline: each takes the piece with the highest priority that fits inside it or, if there is
// none, rises to its lower rim. It starts on top of the pins. No pair of pieces is ever compared, so the time is
// about O(n log n) however many are live at once. Nothing if it is interrupted.
std::optional<Offsets> packBySkyline(const Packing& packing, const PieceTree& tree, std::span<const float> priorities,
                                     Meter& meter);

}  // namespace stowage::search
