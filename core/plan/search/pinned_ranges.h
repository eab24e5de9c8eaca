#pragma once

#include "core/plan/gaps.h"
#include "core/plan/packing.h"

namespace stowage::search {

// The address ranges that pinned pieces take, listed for each unpinned piece and for each section.
class PinnedRanges {
public:
    PinnedRanges() = default;
    // The movable pieces must be sorted by their first sections.
    PinnedRanges(std::span<const Piece> movable, std::vector<Piece> pinned, std::uint32_t sections);

    bool any() const { return !m_ofPieces.empty(); }

    // The lowest aligned offset, at or above `from`, at which the movable piece with this index overlaps no pinned one.
    Bytes lowestFit(std::size_t index, const Piece& piece, Bytes from) const {
        from = alignUp(from, piece.alignment);
        if (!any()) return from;
        const std::vector<Range>& taken = m_ofPieces[index];
        auto next = std::ranges::upper_bound(taken, from, {}, &Range::end);
        for (; next != taken.end() && next->begin < from + piece.size; ++next)
            from = std::max(from, alignUp(next->end, piece.alignment));
        return from;
    }

    // How many of a section's bytes below the offset are pinned, or lie in gaps that no movable piece fits.
    Bytes bytesBelow(std::uint32_t section, Bytes offset) const;

private:
    std::vector<std::vector<Range>> m_ofPieces;
    std::vector<std::vector<Range>> m_ofSections;
    std::vector<std::vector<Bytes>> m_sums;  // The prefix sums of the sizes in m_ofSections.
};

}  // namespace stowage::search
