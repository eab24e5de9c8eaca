#pragma once

#include "core/plan/packing.h"

namespace stowage::search {

// Some pieces as a packing of their own, sorted by their first sections, as all the searches require.
struct SubPacking {
    Packing packing;
    IdVector<PieceId, std::uint32_t> positions;  // Each piece's index in the list that it was taken from.
};

// Sections are renumbered, with a boundary only where an unpinned piece begins or ends. Pinned pieces that lie before
// or after all of those are dropped.
SubPacking makeSubPacking(std::span<const Piece> pieces);

// Drops every boundary between sections at which no piece ends, or none begins. The same pieces conflict as before.
void joinSections(Packing& packing);

// Splits the pieces into partitions: groups that share no section, so that each can be packed on its own.
std::vector<std::vector<PieceId>> partitionsOf(const Packing& packing);

}  // namespace stowage::search
