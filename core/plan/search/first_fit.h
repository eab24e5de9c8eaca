#pragma once

#include "core/plan/greedy.h"
#include "core/plan/search/work_budget.h"

namespace stowage::search {

// Places the unpinned pieces in this order, each in the lowest gap that holds it. Returns nothing if it is interrupted,
// or if so many pieces are live at once that it would take too long.
inline std::optional<Offsets> packFirstFit(const Packing& packing, std::span<const PieceId> order, WorkBudget& budget) {
    constexpr Work perPiece = 1200;
    constexpr Work perRange = 5;
    constexpr std::int64_t mostRangesPerPiece = 1000;
    budget.spend(perPiece * std::ssize(packing.pieces));
    std::int64_t counted = 0;
    return packInOrder(packing, order, Fit::Lowest, {}, [&](std::int64_t ranges) {
        budget.spend(perRange * (ranges - counted));
        counted = ranges;
        return ranges > mostRangesPerPiece * std::ssize(order) || budget.isInterrupted();
    });
}

// The piece must be an element of the packing, not a copy.
inline PieceId idOf(const Packing& packing, const Piece& piece) {
    return static_cast<PieceId>(&piece - packing.pieces.data());
}

}  // namespace stowage::search
