#include "core/plan/online_best_fit.h"

#include "core/plan/greedy.h"

#include <map>
#include <queue>
#include <set>

namespace stowage {
namespace {

// The free ranges below a moving top, merged where they touch.
class FreeList {
public:
    explicit FreeList(Bytes floor) : m_top(floor) {}

    Bytes allocate(Bytes size, Bytes alignment) {
        const auto holds = [&](auto entry) {
            const auto [length, begin] = *entry;
            return alignUp(begin, alignment) + size <= begin + length;
        };
        auto tightest = m_bySize.lower_bound({size, 0});
        // If alignment spoils the tightest range, the next choice is one that is large enough for any padding.
        if (tightest != m_bySize.end() && !holds(tightest)) tightest = m_bySize.lower_bound({size + alignment - 1, 0});
        Range from;
        if (tightest == m_bySize.end()) {
            from = {m_top, alignUp(m_top, alignment) + size};
            m_top = from.end;
        } else {
            from = remove(m_byAddress.find(tightest->second));
        }
        const Bytes offset = alignUp(from.begin, alignment);
        insert({from.begin, offset});
        insert({offset + size, from.end});
        return offset;
    }

    void release(Range range) {
        const auto above = m_byAddress.find(range.end);
        if (above != m_byAddress.end()) range.end = remove(above).end;
        const auto next = m_byAddress.lower_bound(range.begin);
        if (next != m_byAddress.begin()) {
            const auto below = std::prev(next);
            if (below->second == range.begin) range.begin = remove(below).begin;
        }
        if (range.end == m_top) {
            m_top = range.begin;
        } else {
            insert(range);
        }
    }

private:
    void insert(Range range) {
        if (range.size() == 0) return;
        m_byAddress.emplace(range.begin, range.end);
        m_bySize.emplace(range.size(), range.begin);
    }

    Range remove(std::map<Bytes, Bytes>::iterator entry) {
        const Range range{entry->first, entry->second};
        m_bySize.erase({range.size(), range.begin});
        m_byAddress.erase(entry);
        return range;
    }

    Bytes m_top;
    std::map<Bytes, Bytes> m_byAddress;          // Each range's end, by its beginning.
    std::set<std::pair<Bytes, Bytes>> m_bySize;  // Each range's size and beginning.
};

}  // namespace

Offsets packOnlineBestFit(const Packing& packing) {
    // Of pieces that start together, the longest-lived go first and so lie lowest.
    const auto key = [](const Piece& piece) { return std::pair(piece.sections.begin, ~piece.sections.end); };
    using Ending = std::pair<std::uint32_t, PieceId>;
    std::priority_queue<Ending, std::vector<Ending>, std::greater<>> live;
    Offsets offsets = pinnedOffsets(packing);
    FreeList freeList(pinnedHeight(packing));
    for (const PieceId id : orderedBy(packing, key)) {
        const Piece& piece = packing.pieces[id];
        for (; !live.empty() && live.top().first <= piece.sections.begin; live.pop()) {
            const PieceId ended = live.top().second;
            freeList.release({offsets[ended], offsets[ended] + packing.pieces[ended].size});
        }
        offsets[id] = freeList.allocate(piece.size, piece.alignment);
        live.emplace(piece.sections.end, id);
    }
    return offsets;
}

}  // namespace stowage
