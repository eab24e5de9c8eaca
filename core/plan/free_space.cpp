#include "core/plan/free_space.h"

namespace stowage {

FreeSpace::FreeSpace(const Packing& packing, Fit fit, std::vector<Obstacle> obstacles)
    : m_fit(fit), m_loads(packing), m_rects(packing.sectionCount, fit), m_boundaries(packing.sectionCount + 1) {
    add({{0, openEnd}, {0, packing.sectionCount}});
    // Taken from the bottom up, each obstacle meets only the open gaps at the top, which alone have maxBytes.
    std::ranges::sort(obstacles, {},
                      [](const Obstacle& each) { return std::pair(each.bytes.begin, each.sections.begin); });
    for (const Obstacle& obstacle : obstacles) {
        FreeRectId top{};
        m_rects.forEachIn(obstacle.sections.begin, maxBytes, worstRank, [&](FreeRectId id) { top = id; });
        take(top, obstacle.bytes, obstacle.sections);
    }
}

Bytes FreeSpace::place(const Piece& piece) {
    const Choice choice = choose(piece);
    const Bytes offset = alignUp(choice.gap.begin, piece.alignment);
    take(choice.start, {offset, offset + piece.size}, piece.sections);
    return offset;
}

FreeSpace::Choice FreeSpace::choose(const Piece& piece) {
    const auto [begin, end] = piece.sections;
    const std::uint32_t fullest = m_loads.fullestIn(piece.sections).section;
    Choice best;
    const auto consider = [&](FreeRectId id) { considerGapsIn(id, piece, best); };
    if (m_fit == Fit::Lowest) {
        m_work += m_rects.forEachIn(fullest, piece.size, best.rank, consider);
        return best;
    }

    // A loose rectangle can hold a tight gap, but only if it begins or ends during the piece. Once the section has
    // shown more rectangles than the piece has sections, it is cheaper to find those at the piece's boundaries.
    GapRank limit = worstRank;
    std::uint32_t seen = 0;
    m_work += m_rects.forEachIn(fullest, piece.size, limit, [&](FreeRectId id) {
        consider(id);
        if (++seen >= end - begin) limit = best.rank;
    });
    if (limit == worstRank) return best;
    for (std::uint32_t boundary = begin + 1; boundary < end; ++boundary) {
        const auto& list = boundary <= fullest ? m_boundaries[boundary].beginning : m_boundaries[boundary].ending;
        for (const FreeRectId id : list) {
            if (m_rects[id].bytes.size() >= piece.size && m_rects[id].sections.overlaps({fullest, fullest + 1}))
                consider(id);
        }
        m_work += std::ssize(list);
    }
    return best;
}

// Follows the rectangle's gap to the piece's last section, and then what is left of it to the first.
void FreeSpace::considerGapsIn(FreeRectId start, const Piece& piece, Choice& best) {
    const auto branchInto = [&](const std::vector<FreeRectId>& list, Range gap) {
        for (auto next = firstAbove(list, gap.begin); next != list.end(); ++next) {
            const Range bytes = m_rects[*next].bytes;
            if (bytes.begin >= gap.end) break;
            const Range common{std::max(gap.begin, bytes.begin), std::min(gap.end, bytes.end)};
            if (common.size() >= piece.size) m_branches.push_back({common, *next});
        }
    };
    const SectionRange first = m_rects[start].sections;
    for (m_branches.push_back({m_rects[start].bytes, start}); !m_branches.empty(); ++m_work) {
        const auto [gap, reached] = m_branches.back();
        m_branches.pop_back();
        const SectionRange sections = m_rects[reached].sections;
        // Only the rectangles that are reached on the way back begin before the first.
        const bool goesForward = sections.begin >= first.begin;
        const std::uint32_t freeFrom = std::min(sections.begin, first.begin);
        if (goesForward && sections.end < piece.sections.end) {
            branchInto(m_boundaries[sections.end].beginning, gap);
        } else if (freeFrom > piece.sections.begin) {
            branchInto(m_boundaries[freeFrom].ending, gap);
        } else if (rankOf(gap, m_fit) < best.rank && !reasonToReject(gap, piece.size, piece.alignment, m_fit)) {
            best = {rankOf(gap, m_fit), gap, start};
        }
    }
}

// `start` is any of the rectangles that the bytes cross.
void FreeSpace::take(FreeRectId start, Range bytes, SectionRange sections) {
    FreeRectId id = start;
    while (m_rects[id].sections.begin > sections.begin)
        id = *firstAbove(m_boundaries[m_rects[id].sections.begin].ending, bytes.begin);

    // The strips below and above the bytes grow for as long as their gaps stay the same.
    FreeRect below;
    FreeRect above;
    const auto continueStrip = [&](FreeRect& strip, const FreeRect& next) {
        if (strip.bytes == next.bytes) {
            strip.sections.end = next.sections.end;
        } else {
            add(std::exchange(strip, next));
        }
    };
    for (;;) {
        const FreeRect crossed = m_rects[id];
        const SectionRange common{std::max(crossed.sections.begin, sections.begin),
                                  std::min(crossed.sections.end, sections.end)};
        remove(id);
        add({crossed.bytes, {crossed.sections.begin, common.begin}});
        add({crossed.bytes, {common.end, crossed.sections.end}});
        continueStrip(below, {{crossed.bytes.begin, bytes.begin}, common});
        continueStrip(above, {{std::max(crossed.bytes.begin, bytes.end), crossed.bytes.end}, common});
        if (common.end == sections.end) break;
        id = *firstAbove(m_boundaries[common.end].beginning, bytes.begin);
    }
    add(below);
    add(above);
}

// An empty rectangle is left out.
void FreeSpace::add(const FreeRect& rect) {
    if (rect.bytes.size() <= 0 || rect.sections.begin == rect.sections.end) return;
    const FreeRectId id = m_rects.insert(rect);
    for (auto* list : {&m_boundaries[rect.sections.begin].beginning, &m_boundaries[rect.sections.end].ending})
        list->insert(firstAbove(*list, rect.bytes.begin), id);
    ++m_work;
}

void FreeSpace::remove(FreeRectId id) {
    const FreeRect& rect = m_rects[id];
    for (auto* list : {&m_boundaries[rect.sections.begin].beginning, &m_boundaries[rect.sections.end].ending})
        list->erase(firstAbove(*list, rect.bytes.begin));
    m_rects.erase(id);
    ++m_work;
}

std::vector<FreeRectId>::const_iterator FreeSpace::firstAbove(const std::vector<FreeRectId>& list, Bytes offset) const {
    return std::ranges::upper_bound(list, offset, {}, [&](FreeRectId id) { return m_rects[id].bytes.end; });
}

}  // namespace stowage
