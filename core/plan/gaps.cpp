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
    // Each list in turn lifts the start of the gap over its ranges, until no list has one within `size` bytes of it.
    Range gap{m_floor, m_floor};
    while (gap.size() < size) {
        gap.end = openEnd;
        for (Cursor& list : m_lists) {
            while (list.nextBegin < gap.begin + size) {
                gap.begin = std::max(gap.begin, list.next->end);
                ++list.next;
                list.nextBegin = list.next == list.end ? openEnd : list.next->begin;
                ++m_work;
            }
            gap.end = std::min(gap.end, list.nextBegin);
        }
        m_work += std::ssize(m_lists);
    }
    m_floor = gap.end;
    return gap;
}

}  // namespace stowage
