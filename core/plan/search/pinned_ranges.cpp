#include "core/plan/search/pinned_ranges.h"

namespace stowage::search {
namespace {

// The ranges must come in rising order. A gap that is too small for the smallest piece counts as taken.
void addAbove(std::vector<Range>& taken, Range range, Bytes smallest) {
    const Bytes gap = range.begin - (taken.empty() ? 0 : taken.back().end);
    if (gap >= smallest) {
        taken.push_back(range);
    } else if (taken.empty()) {
        taken.push_back({0, range.end});
    } else {
        taken.back().end = std::max(taken.back().end, range.end);
    }
}

}  // namespace

PinnedRanges::PinnedRanges(std::span<const Piece> movable, std::vector<Piece> pinned, std::uint32_t sections) {
    if (pinned.empty()) return;
    std::vector<Bytes> smallest(sections, maxBytes);
    for (const Piece& piece : movable) {
        for (std::uint32_t section = piece.sections.begin; section < piece.sections.end; ++section)
            smallest[section] = std::min(smallest[section], piece.size);
    }
    m_ofPieces.resize(movable.size());
    m_ofSections.resize(sections);
    std::ranges::sort(pinned, {}, &Piece::pin);
    for (const Piece& pin : pinned) {
        const Range range{*pin.pin, *pin.pin + pin.size};
        for (std::size_t index = 0; index < movable.size() && movable[index].sections.begin < pin.sections.end;
             ++index) {
            if (movable[index].sections.end > pin.sections.begin)
                addAbove(m_ofPieces[index], range, movable[index].size);
        }
        for (std::uint32_t section = pin.sections.begin; section < pin.sections.end; ++section)
            addAbove(m_ofSections[section], range, smallest[section]);
    }
    for (const std::vector<Range>& taken : m_ofSections) {
        std::vector<Bytes>& sums = m_sums.emplace_back(1);
        for (const Range range : taken) sums.push_back(sums.back() + range.size());
    }
}

Bytes PinnedRanges::bytesBelow(std::uint32_t section, Bytes offset) const {
    const std::vector<Range>& taken = m_ofSections[section];
    const auto next = std::ranges::upper_bound(taken, offset, {}, &Range::end);
    const Bytes partOfNext = next == taken.end() ? 0 : std::max<Bytes>(offset - next->begin, 0);
    return m_sums[section][next - taken.begin()] + partOfNext;
}

}  // namespace stowage::search
