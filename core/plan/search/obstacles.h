#pragma once

#include "core/plan/gaps.h"
#include "core/plan/packing.h"

namespace stowage::search {

// The bytes that pins take, as each free piece and each section meets them.
class Obstacles {
public:
    Obstacles() = default;
    // The free pieces are in the order of their first sections.
    Obstacles(std::span<const Piece> free, std::vector<Piece> pinned, std::uint32_t sections);

    bool any() const { return !m_ofPieces.empty(); }

    // The lowest aligned offset from `from` upwards at which the piece meets no pin.
    Bytes lowestFit(std::size_t index, const Piece& piece, Bytes from) const {
        from = alignUp(from, piece.alignment);
        if (!any()) return from;
        const std::vector<Range>& taken = m_ofPieces[index];
        for (auto next = std::ranges::upper_bound(taken, from, {}, &Range::end);
             next != taken.end() && next->begin < from + piece.size; ++next)
            from = std::max(from, alignUp(next->end, piece.alignment));
        return from;
    }

    Bytes bytesBelow(std::uint32_t section, Bytes offset) const;

private:
    std::vector<std::vector<Range>> m_ofPieces;
    std::vector<std::vector<Range>> m_ofSections;
    std::vector<std::vector<Bytes>> m_sums;  // Of the ranges before each of a section.
};

}  // namespace stowage::search
