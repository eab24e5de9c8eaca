#include "core/plan/gaps.h"

namespace stowage {

bool mergeInto(std::vector<Range>& ranges, Range range) {
    const auto first = std::ranges::lower_bound(ranges, range.begin, {}, &Range::end);
    if (first == ranges.end() || first->begin > range.end) {
        ranges.insert(first, range);
        return true;
    }
    if (first->begin <= range.begin && range.end <= first->end) return false;
    auto last = first;
    while (last + 1 != ranges.end() && (last + 1)->begin <= range.end) ++last;
    *first = {std::min(first->begin, range.begin), std::max(last->end, range.end)};
    ranges.erase(first + 1, last + 1);
    return true;
}

Range GapWalk::next(Bytes size) {
    // Each list in turn lifts the floor over whatever is in the way, until a whole round lifts nothing.
    Bytes floor = m_floor;
    std::size_t unmoved = 0;
    for (std::size_t turn = 0; unmoved < m_lists.size(); ++turn) {
        if (turn >= m_lists.size()) turn = 0;
        std::span<const Range>& list = m_lists[turn];
        const Bytes before = floor;
        std::size_t passed = 0;
        for (; passed < list.size() && list[passed].begin < floor + size; ++passed)
            floor = std::max(floor, list[passed].end);
        m_work += static_cast<std::int64_t>(passed) + 1;
        list = list.subspan(passed);
        unmoved = floor == before ? unmoved + 1 : 1;
        if (list.empty()) {
            list = m_lists.back();
            m_lists.pop_back();
            unmoved = 0;
        }
    }
    Bytes ceiling = openEnd;
    for (const auto list : m_lists) ceiling = std::min(ceiling, list.front().begin);
    m_floor = ceiling;
    return {floor, ceiling};
}

}  // namespace stowage
