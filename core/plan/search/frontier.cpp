#include "core/plan/search/frontier.h"

#include <numeric>

namespace stowage::search {

Frontier::Frontier(const Packing& packing)
    : m_firstStarting(packing.sectionCount + 1),
      m_coverStarts(packing.sectionCount + 1),
      m_floors(packing.sectionCount),
      m_loads(packing.sectionCount),
      m_links(packing.sectionCount) {
    std::vector<Piece> pinned;
    for (const PieceId id : packing.pieces.ids()) {
        const Piece& piece = packing.pieces[id];
        (piece.pin ? pinned : m_pieces).push_back(piece);
        if (!piece.pin) m_ids.push_back(id);
        m_plain = m_plain && !piece.pin && piece.alignment == packing.pieces.front().alignment &&
                  piece.size % piece.alignment == 0;
    }
    m_obstacles = Obstacles(m_pieces, std::move(pinned), packing.sectionCount);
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
        account(index, 1);
    }
    m_rests.resize(size());
    m_lows.resize(size());
    m_work = costOf(packing);
}

Work Frontier::costOf(const Packing& packing) {
    Work cost = 0;
    const auto pins = std::ranges::count_if(packing.pieces, [](const Piece& piece) { return piece.pin.has_value(); });
    for (const Piece& piece : packing.pieces)
        cost += 40 + 6 * Work{piece.sections.end - piece.sections.begin} + (piece.pin ? 0 : 2 * pins);
    return cost;
}

bool Frontier::reset(Bytes capacity) {
    undo({});
    m_capacity = capacity;
    for (Index index = 0; index < size(); ++index) {
        m_rests[index] = m_lows[index] = m_obstacles.lowestFit(index, m_pieces[index], 0);
        if (m_lows[index] + m_pieces[index].size > capacity) return false;
    }
    std::ranges::fill(m_floors, -1);
    m_rooms.assign(m_floors.size(), capacity);
    for (std::uint32_t section = 0; m_obstacles.any() && section < m_rooms.size(); ++section)
        m_rooms[section] -= m_obstacles.bytesBelow(section, capacity);
    return !settle({0, static_cast<std::uint32_t>(m_floors.size())});
}

Bytes Frontier::slack(std::uint32_t section) const {
    return m_rooms[section] - m_loads[section] - m_floors[section] +
           (m_obstacles.any() ? m_obstacles.bytesBelow(section, m_floors[section]) : 0);
}

std::span<const Frontier::Index> Frontier::covering(std::uint32_t section) const {
    return std::span(m_covers).subspan(m_coverStarts[section], m_coverStarts[section + 1] - m_coverStarts[section]);
}

template <class Visit>
void Frontier::forEachNeighbour(Index index, Visit visit) {
    const Sections span = m_spans[index];
    const auto later = startingIn({span.begin + 1, span.end});
    m_work += 2 * (std::ssize(covering(span.begin)) + std::ssize(later));
    for (const Index other : covering(span.begin)) {
        if (m_lows[other] != gone && other != index) visit(other);
    }
    for (const Index other : later) {
        if (m_lows[other] != gone) visit(other);
    }
}

void Frontier::set(Bytes& slot, Bytes value) {
    m_trail.emplace_back(&slot, slot);
    slot = value;
}

void Frontier::account(Index index, int sign) {
    const auto [begin, end] = m_spans[index];
    const Bytes change = sign * m_pieces[index].size;
    for (std::uint32_t section = begin; section < end; ++section) m_loads[section] += change;
    for (std::uint32_t section = begin; section + 1 < end; ++section) m_links[section] += sign;
    m_work += 2 * Work{end - begin};
}

void Frontier::undo(Mark mark) {
    m_work += 4 * static_cast<Work>(m_trail.size() - mark.trail);
    for (; m_trail.size() > mark.trail; m_trail.pop_back()) *m_trail.back().first = m_trail.back().second;
    for (; m_placed.size() > mark.placed; m_placed.pop_back()) account(m_placed.back(), 1);
    m_overflow.reset();
}

Sections Frontier::place(Index index) {
    const Bytes top = m_lows[index] + m_pieces[index].size;
    Sections changed = m_spans[index];
    forEachNeighbour(index, [&](Index other) {
        if (m_rests[other] >= top) return;
        set(m_rests[other], m_obstacles.lowestFit(other, m_pieces[other], top));
        changed = {std::min(changed.begin, m_spans[other].begin), std::max(changed.end, m_spans[other].end)};
        if (m_lows[other] < m_rests[other]) set(m_lows[other], m_rests[other]);
        if (m_lows[other] + m_pieces[other].size > m_capacity) m_overflow = m_spans[other].begin;
    });
    set(m_lows[index], gone);
    account(index, -1);
    m_placed.push_back(index);
    return changed;
}

Sections Frontier::refuse(Index index) {
    Bytes lowestTop = gone;
    Bytes lowestBottom = gone;
    forEachNeighbour(index, [&](Index other) {
        lowestTop = std::min(lowestTop, m_lows[other] + m_pieces[other].size);
        lowestBottom = std::min(lowestBottom, m_lows[other]);
    });
    // Dominance: if it fits beneath all its neighbours, any plan that has it higher is no better than one tried
    // already.
    const bool fitsBeneathAll = lowestBottom >= m_rests[index] + m_pieces[index].size;
    if (!fitsBeneathAll)
        set(m_lows[index], m_obstacles.lowestFit(index, m_pieces[index], std::max(lowestTop, m_lows[index])));
    if (fitsBeneathAll || m_lows[index] + m_pieces[index].size > m_capacity) m_overflow = m_spans[index].begin;
    return m_spans[index];
}

std::optional<std::uint32_t> Frontier::settle(Sections changed) {
    if (m_overflow) return m_overflow;
    // The lowest piece of one section is also the lowest of the next, unless it has ended or a lower one begins.
    Bytes lowest = gone;
    std::uint32_t lowestUntil = 0;
    const auto consider = [&](Index index) {
        if (m_lows[index] > lowest) return;
        if (m_lows[index] < lowest || m_spans[index].end > lowestUntil) lowestUntil = m_spans[index].end;
        lowest = m_lows[index];
    };
    m_work += 4 * Work{changed.end - changed.begin} + 2 * std::ssize(startingIn(changed));
    for (std::uint32_t section = changed.begin; section < changed.end; ++section) {
        if (section < lowestUntil) {
            std::ranges::for_each(startingIn({section, section + 1}), consider);
        } else {
            lowest = gone;
            std::ranges::for_each(covering(section), consider);
            m_work += 2 * std::ssize(covering(section));
        }
        if (lowest == m_floors[section]) continue;
        set(m_floors[section], lowest);
        if (m_obstacles.any()) m_work += 20;
        if (lowest != gone && slack(section) < 0) return section;
    }
    return std::nullopt;
}

}  // namespace stowage::search
