#include "core/explain/byte_reuse.h"

#include "core/base/byte_map.h"

namespace stowage {

std::vector<ByteReuse> byteReusesOf(const Solution& solution) {
    const auto& blocks = solution.problem().blocks;
    std::vector<BlockId> byStart;
    for (const BlockId id : blocks.ids()) byStart.push_back(id);
    std::ranges::stable_sort(byStart, {}, [&](BlockId id) { return blocks[id].life.first; });

    IdVector<ArenaId, ByteMap<BlockId>> latestUsers(solution.plan().arenas.size());
    std::vector<ByteReuse> reuses;
    for (const BlockId next : byStart) {
        const auto [arena, offset] = solution.plan().placements[next];
        if (blocks[next].size == 0) continue;
        for (const auto& [low, stretch] : latestUsers[arena].within(offset, offset + blocks[next].size))
            reuses.push_back({stretch.content, next, {arena, low}, stretch.high - low});
        latestUsers[arena].assign(offset, offset + blocks[next].size, next);
    }
    return reuses;
}

}  // namespace stowage
