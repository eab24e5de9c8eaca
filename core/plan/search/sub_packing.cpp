#include "core/plan/search/sub_packing.h"

namespace stowage::search {

SubPacking makeSubPacking(std::span<const Piece> pieces) {
    std::vector<std::uint32_t> cuts;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> order;
    for (std::uint32_t position = 0; position < pieces.size(); ++position) {
        const Piece& piece = pieces[position];
        order.emplace_back(piece.sections.begin, position);
        if (!piece.pin) cuts.insert(cuts.end(), {piece.sections.begin, piece.sections.end});
    }
    std::ranges::sort(order);
    std::ranges::sort(cuts);
    cuts.erase(std::ranges::unique(cuts).begin(), cuts.end());

    SubPacking subPacking;
    if (cuts.empty()) return subPacking;
    const auto count = static_cast<std::uint32_t>(cuts.size() - 1);
    subPacking.packing.sectionCount = count;
    subPacking.packing.pieces.reserve(pieces.size());
    std::uint32_t begin = 0;
    for (const auto& [first, position] : order) {
        Piece piece = pieces[position];
        while (begin < count && cuts[begin + 1] <= first) ++begin;
        const auto end = static_cast<std::uint32_t>(std::ranges::lower_bound(cuts, piece.sections.end) - cuts.begin());
        piece.sections = {begin, std::min(end, count)};
        if (piece.sections.begin >= piece.sections.end) continue;
        subPacking.packing.pieces.append(piece);
        subPacking.positions.append(position);
    }
    return subPacking;
}

void joinSections(Packing& packing) {
    std::vector<bool> begins(packing.sectionCount + 1);
    std::vector<bool> ends(begins.size());
    for (const Piece& piece : packing.pieces) begins[piece.sections.begin] = ends[piece.sections.end] = true;
    std::vector<std::uint32_t> renumbered(begins.size());
    packing.sectionCount = 0;
    bool grew = false;
    for (std::size_t boundary = 0; boundary < begins.size(); ++boundary) {
        if (ends[boundary] && std::exchange(grew, false)) ++packing.sectionCount;
        renumbered[boundary] = packing.sectionCount;
        grew = grew || begins[boundary];
    }
    for (Piece& piece : packing.pieces)
        piece.sections = {renumbered[piece.sections.begin], renumbered[piece.sections.end]};
}

std::vector<std::vector<PieceId>> partitionsOf(const Packing& packing) {
    std::vector<std::uint32_t> reach(
        packing.sectionCount);  // The latest end among the pieces that begin in each section.
    for (const Piece& piece : packing.pieces)
        reach[piece.sections.begin] = std::max(reach[piece.sections.begin], piece.sections.end);
    std::vector<std::uint32_t> partitionOf(packing.sectionCount);
    std::uint32_t count = 0;
    for (std::uint32_t section = 0, end = 0; section < packing.sectionCount; ++section) {
        if (section >= end && reach[section] > 0) ++count;
        end = std::max(end, reach[section]);
        partitionOf[section] = count - 1;
    }
    std::vector<std::vector<PieceId>> partitions(count);
    for (const PieceId id : packing.pieces.ids())
        partitions[partitionOf[packing.pieces[id].sections.begin]].push_back(id);
    return partitions;
}

}  // namespace stowage::search
