#include "core/plan/search/strategy.h"

#include "core/plan/search/sub_packing.h"

#include <numeric>

namespace stowage::search {
namespace {

Bytes unitOf(const Packing& packing) {
    Bytes unit = 0;
    for (const Piece& piece : packing.pieces) unit = std::gcd(std::gcd(unit, piece.size), piece.pin.value_or(0));
    // An alignment that divides every size and pin never moves a piece.
    const auto dividesUnit = [&](const Piece& piece) { return unit % piece.alignment == 0; };
    if (std::ranges::all_of(packing.pieces, dividesUnit)) return unit;
    for (const Piece& piece : packing.pieces) unit = std::gcd(unit, piece.alignment);
    return unit;
}

}  // namespace

Subproblem::Subproblem(Packing pieces)
    : packing(std::move(pieces)), loads(loadsOf(packing)), peak(std::ranges::max(loads)), unit(unitOf(packing)) {}

const PieceTree& Subproblem::tree() const {
    std::call_once(m_built, [this] { m_tree.emplace(packing); });
    return *m_tree;
}

void SearchResult::offer(const Packing& packing, const Incumbent& incumbent, const Offsets& candidate) {
    const Bytes reached = heightOf(packing, candidate);
    if (reached >= (offsets ? height : incumbent.height)) return;
    offsets = candidate;
    height = reached;
}

}  // namespace stowage::search
