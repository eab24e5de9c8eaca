#include "core/plan/search/obstacles.h"

namespace stowage::search {
namespace {

// Pins come in rising order. A gap that is too small for the least piece is as good as taken.
void addAbove(std::vector<Range>& taken, Range range, Bytes least) {
    if (range.begin - (taken.empty() ? 0 : taken.back().end) >= least) {
        taken.push_back(range);
    } else if (taken.empty()) {
        taken.push_back({0, range.end});
    } else {
        taken.back().end = std::max(taken.back().end, range.end);
    }
}

}  // namespace

Obstacles::Obstacles(std::span<const Piece> free, std::vector<Piece> pinned, std::uint32_t sections) {
    if (pinned.empty()) return;
    std::vector<Bytes> least(sections, maxBytes);
    for (const Piece& piece : free) {
        for (std::uint32_t section = piece.sections.begin; section < piece.sections.end; ++section)
            least[section] = std::min(least[section], piece.size);
    }
    m_ofPieces.resize(free.size());
    m_ofSections.resize(sections);
    std::ranges::sort(pinned, {}, &Piece::pin);
    for (const Piece& pin : pinned) {
        const Range range{*pin.pin, *pin.pin + pin.size};
        for (std::size_t index = 0; index < free.size() && free[index].sections.begin < pin.sections.end; ++index) {
            if (free[index].sections.end > pin.sections.begin) addAbove(m_ofPieces[index], range, free[index].size);
        }
        for (std::uint32_t section = pin.sections.begin; section < pin.sections.end; ++section)
            addAbove(m_ofSections[section], range, least[section]);
    }
    for (const std::vector<Range>& taken : m_ofSections) {
        std::vector<Bytes>& sums = m_sums.emplace_back(1);
        for (const Range range : taken) sums.push_back(sums.back() + range.size());
    }
}

Bytes Obstacles::bytesBelow(std::uint32_t section, Bytes offset) const {
    const std::vector<Range>& taken = m_ofSections[section];
    const auto next = std::ranges::upper_bound(taken, offset, {}, &Range::end);
    return m_sums[section][next - taken.begin()] + (next == taken.end() ? 0 : std::max<Bytes>(offset - next->begin, 0));
}

}  // namespace stowage::search
