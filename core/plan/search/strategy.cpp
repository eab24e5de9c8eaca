#include "core/plan/search/strategy.h"

#include "core/plan/search/excerpt.h"

#include <numeric>

namespace stowage::search {
namespace {

Bytes unitOf(const Packing& packing) {
    Bytes sizes = 0;
    for (const Piece& piece : packing.pieces) sizes = std::gcd(std::gcd(sizes, piece.size), piece.pin.value_or(0));
    // An alignment that divides every size and pin never moves a piece.
    Bytes unit = sizes;
    const bool matters =
        std::ranges::any_of(packing.pieces, [&](const Piece& piece) { return sizes % piece.alignment != 0; });
    for (const Piece& piece : packing.pieces) unit = matters ? std::gcd(unit, piece.alignment) : unit;
    return unit;
}

}  // namespace

Terrain::Terrain(Packing pieces)
    : packing(std::move(pieces)), loads(loadsOf(packing)), peak(std::ranges::max(loads)), unit(unitOf(packing)) {}

const PieceTree& Terrain::tree() const {
    std::call_once(m_built, [this] { m_tree.emplace(packing); });
    return *m_tree;
}

void Finding::offer(const Packing& packing, const Standing& standing, const Offsets& candidate) {
    const Bytes reached = heightOf(packing, candidate);
    if (reached >= (offsets ? height : standing.height)) return;
    offsets = candidate;
    height = reached;
}

}  // namespace stowage::search
