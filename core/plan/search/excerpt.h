#pragma once

#include "core/plan/packing.h"

namespace stowage::search {

// Pieces as a packing of their own, in the order of their first sections, as the searches want them.
struct Excerpt {
    Packing packing;
    IdVector<PieceId, std::uint32_t> positions;  // Of each piece in the list that it was made from.
};

// Time is cut only where a free piece begins or ends. Pins that meet no free piece's time are dropped.
Excerpt excerptOf(std::span<const Piece> pieces);

// The runs of pieces that share no section with any other, which can be packed each on its own.
std::vector<std::vector<PieceId>> independentParts(const Packing& packing);

// The bytes that are live in each section.
std::vector<Bytes> loadsOf(const Packing& packing);

}  // namespace stowage::search
