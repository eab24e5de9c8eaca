#pragma once

#include "core/plan/greedy.h"
#include "core/plan/search/effort.h"

namespace stowage::search {

// Drops the unpinned pieces in this order, each into the lowest hole that takes it. Nothing if it is interrupted, or
// if so many pieces are live at once that it would take too long.
inline std::optional<Offsets> dropInOrder(const Packing& packing, std::span<const PieceId> order, Meter& meter) {
    constexpr Work perPiece = 1200;
    constexpr Work perRange = 5;
    constexpr std::int64_t mostRangesPerPiece = 1000;
    meter.spend(perPiece * std::ssize(packing.pieces));
    std::int64_t counted = 0;
    return packInOrder(packing, order, Fit::Lowest, {}, [&](std::int64_t ranges) {
        meter.spend(perRange * (ranges - std::exchange(counted, ranges)));
        return ranges > mostRangesPerPiece * std::ssize(order) || meter.isInterrupted();
    });
}

inline PieceId idOf(const Packing& packing, const Piece& piece) {
    return static_cast<PieceId>(&piece - packing.pieces.data());
}

}  // namespace stowage::search
