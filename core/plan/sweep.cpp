#include "core/plan/sweep.h"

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

    Bytes take(Bytes size, Bytes alignment) {
        const auto holds = [&](auto entry) {
            return alignUp(entry->second, alignment) + size <= entry->second + entry->first;
        };
        auto tightest = m_bySize.lower_bound({size, 0});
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
        if (const auto above = m_byAddress.find(range.end); above != m_byAddress.end()) range.end = remove(above).end;
        if (auto below = m_byAddress.lower_bound(range.begin); below != m_byAddress.begin()) {
            if ((--below)->second == range.begin) range.begin = remove(below).begin;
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
    std::map<Bytes, Bytes> m_byAddress;
    std::set<std::pair<Bytes, Bytes>> m_bySize;
};

}  // namespace

Offsets packBySweep(const Packing& packing) {
    // Of those that start together, the longest-lived go first and so lie lowest.
    const auto key = [](const Piece& piece) { return std::pair(piece.sections.begin, ~piece.sections.end); };
    using Ending = std::pair<std::uint32_t, PieceId>;
    std::priority_queue<Ending, std::vector<Ending>, std::greater<>> live;
    Offsets offsets = pinnedOffsets(packing);
    FreeList free(pinnedHeight(packing));
    for (const PieceId id : orderedBy(packing, key)) {
        const Piece& piece = packing.pieces[id];
        for (; !live.empty() && live.top().first <= piece.sections.begin; live.pop()) {
            const PieceId ended = live.top().second;
            free.release({offsets[ended], offsets[ended] + packing.pieces[ended].size});
        }
        offsets[id] = free.take(piece.size, piece.alignment);
        live.emplace(piece.sections.end, id);
    }
    return offsets;
}

}  // namespace stowage
