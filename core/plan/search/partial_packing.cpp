#include "core/plan/search/partial_packing.h"

#include <numeric>

namespace stowage::search {

PartialPacking::PartialPacking(const Packing& packing)
    : m_firstStarting(packing.sectionCount + 1),
      m_coverStarts(packing.sectionCount + 1),
      m_floors(packing.sectionCount),
      m_loads(packing.sectionCount),
      m_links(packing.sectionCount) {
    std::vector<Piece> pinned;
    for (const PieceId id : packing.pieces.ids()) {
        const Piece& piece = packing.pieces[id];
        if (piece.pin) {
            pinned.push_back(piece);
        } else {
            m_pieces.push_back(piece);
            m_ids.push_back(id);
        }
        const bool sameAlignment = piece.alignment == packing.pieces.front().alignment;
        m_uniform = m_uniform && !piece.pin && sameAlignment && piece.size % piece.alignment == 0;
    }
    m_pinned = PinnedRanges(m_pieces, std::move(pinned), packing.sectionCount);
    for (const Piece& piece : m_pieces) {
        m_spans.push_back(piece.sections);
        ++m_firstStarting[piece.sections.begin + 1];
        for (std::uint32_t section = piece.sections.begin; section < piece.sections.end; ++section)
            ++m_coverStarts[section + 1];
    }
    std::partial_sum(m_firstStarting.begin(), m_firstStarting.end(), m_firstStarting.begin());
    std::partial_sum(m_coverStarts.begin(), m_coverStarts.end(), m_coverStarts.begin());
    m_covers.resize(m_coverStarts.back());
    std::vector<std::size_t> next = m_coverStarts;
    for (Index index = 0; index < size(); ++index) {
        for (std::uint32_t section = m_spans[index].begin; section < m_spans[index].end; ++section)
            m_covers[next[section]++] = index;
        updateLoads(index, 1);
    }
    m_restingOffsets.resize(size());
    m_minOffsets.resize(size());
    m_work = costOf(packing);
}

Work PartialPacking::costOf(const Packing& packing) {
    Work cost = 0;
    const auto pins = std::ranges::count_if(packing.pieces, [](const Piece& piece) { return piece.pin.has_value(); });
    for (const Piece& piece : packing.pieces)
        cost += 40 + 6 * Work{piece.sections.end - piece.sections.begin} + (piece.pin ? 0 : 2 * pins);
    return cost;
}

bool PartialPacking::reset(Bytes capacity) {
    backtrackTo({});
    m_capacity = capacity;
    for (Index index = 0; index < size(); ++index) {
        m_restingOffsets[index] = m_pinned.lowestFit(index, m_pieces[index], 0);
        m_minOffsets[index] = m_restingOffsets[index];
        if (m_minOffsets[index] + m_pieces[index].size > capacity) return false;
    }
    std::ranges::fill(m_floors, -1);  // No floor is negative, so propagate() sees every section as changed.
    m_usableBytes.assign(m_floors.size(), capacity);
    for (std::uint32_t section = 0; m_pinned.any() && section < m_usableBytes.size(); ++section)
        m_usableBytes[section] -= m_pinned.bytesBelow(section, capacity);
    return !propagate({0, static_cast<std::uint32_t>(m_floors.size())});
}

Bytes PartialPacking::slack(std::uint32_t section) const {
    const Bytes pinnedBelowFloor = m_pinned.any() ? m_pinned.bytesBelow(section, m_floors[section]) : 0;
    return m_usableBytes[section] - m_loads[section] - m_floors[section] + pinnedBelowFloor;
}

std::span<const PartialPacking::Index> PartialPacking::covering(std::uint32_t section) const {
    return std::span(m_covers).subspan(m_coverStarts[section], m_coverStarts[section + 1] - m_coverStarts[section]);
}

template <class Visit>
void PartialPacking::forEachNeighbour(Index index, Visit visit) {
    const SectionRange span = m_spans[index];
    const auto later = startingIn({span.begin + 1, span.end});
    m_work += 2 * (std::ssize(covering(span.begin)) + std::ssize(later));
    for (const Index other : covering(span.begin)) {
        if (m_minOffsets[other] != none && other != index) visit(other);
    }
    for (const Index other : later) {
        if (m_minOffsets[other] != none) visit(other);
    }
}

void PartialPacking::set(Bytes& slot, Bytes value) {
    m_trail.emplace_back(&slot, slot);
    slot = value;
}

void PartialPacking::updateLoads(Index index, int sign) {
    const auto [begin, end] = m_spans[index];
    const Bytes change = sign * m_pieces[index].size;
    for (std::uint32_t section = begin; section < end; ++section) m_loads[section] += change;
    for (std::uint32_t section = begin; section + 1 < end; ++section) m_links[section] += sign;
    m_work += 2 * Work{end - begin};
}

void PartialPacking::backtrackTo(Checkpoint checkpoint) {
    m_work += 4 * static_cast<Work>(m_trail.size() - checkpoint.trail);
    for (; m_trail.size() > checkpoint.trail; m_trail.pop_back()) {
        const auto [slot, oldValue] = m_trail.back();
        *slot = oldValue;
    }
    for (; m_placed.size() > checkpoint.placed; m_placed.pop_back()) updateLoads(m_placed.back(), 1);
    m_overflow.reset();
}

SectionRange PartialPacking::place(Index index) {
    const Bytes top = m_minOffsets[index] + m_pieces[index].size;
    SectionRange changed = m_spans[index];
    forEachNeighbour(index, [&](Index other) {
        if (m_restingOffsets[other] >= top) return;
        set(m_restingOffsets[other], m_pinned.lowestFit(other, m_pieces[other], top));
        changed = {std::min(changed.begin, m_spans[other].begin), std::max(changed.end, m_spans[other].end)};
        if (m_minOffsets[other] < m_restingOffsets[other]) set(m_minOffsets[other], m_restingOffsets[other]);
        if (m_minOffsets[other] + m_pieces[other].size > m_capacity) m_overflow = m_spans[other].begin;
    });
    set(m_minOffsets[index], none);
    updateLoads(index, -1);
    m_placed.push_back(index);
    return changed;
}

SectionRange PartialPacking::postpone(Index index) {
    Bytes lowestTop = none;
    Bytes lowestBottom = none;
    forEachNeighbour(index, [&](Index other) {
        lowestTop = std::min(lowestTop, m_minOffsets[other] + m_pieces[other].size);
        lowestBottom = std::min(lowestBottom, m_minOffsets[other]);
    });
    // Dominance: if the piece fits beneath all its neighbours, then any plan that has it higher is no better than one
    // that has been tried already.
    const bool fitsBeneathAll = lowestBottom >= m_restingOffsets[index] + m_pieces[index].size;
    if (!fitsBeneathAll)
        set(m_minOffsets[index], m_pinned.lowestFit(index, m_pieces[index], std::max(lowestTop, m_minOffsets[index])));
    if (fitsBeneathAll || m_minOffsets[index] + m_pieces[index].size > m_capacity) m_overflow = m_spans[index].begin;
    return m_spans[index];
}

std::optional<std::uint32_t> PartialPacking::propagate(SectionRange changed) {
    if (m_overflow) return m_overflow;
    // The lowest piece of one section is also the lowest of the next, unless it has ended or a lower one begins.
    Bytes lowest = none;
    std::uint32_t lowestUntil = 0;
    const auto consider = [&](Index index) {
        if (m_minOffsets[index] > lowest) return;
        if (m_minOffsets[index] < lowest || m_spans[index].end > lowestUntil) lowestUntil = m_spans[index].end;
        lowest = m_minOffsets[index];
    };
    m_work += 4 * Work{changed.end - changed.begin} + 2 * std::ssize(startingIn(changed));
    for (std::uint32_t section = changed.begin; section < changed.end; ++section) {
        if (section < lowestUntil) {
            std::ranges::for_each(startingIn({section, section + 1}), consider);
        } else {
            lowest = none;
            std::ranges::for_each(covering(section), consider);
            m_work += 2 * std::ssize(covering(section));
        }
        if (lowest == m_floors[section]) continue;
        set(m_floors[section], lowest);
        if (m_pinned.any()) m_work += 20;
        if (lowest != none && slack(section) < 0) return section;
    }
    return std::nullopt;
}

}  // namespace stowage::search
