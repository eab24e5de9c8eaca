// Feeds the lifetimes to a buddy allocator as they would happen. It knows nothing of the future, so the distance from
// its arena to the others' is what planning ahead is worth.
#include "core/alloc/buddy/lifetimes.h"
#include "core/plan/planners/planners.h"

namespace stowage {

Result<Plan> planBuddy(const Problem& problem, const PlanContext& context) {
    const auto pinned =
        std::ranges::find_if(problem.blocks, [](const Block& block) { return block.pin && block.size > 0; });
    if (pinned != problem.blocks.end())
        return fail("a run-time allocator cannot honour pins, and {} is pinned",
                    inQuotes(nameOf(problem, pinned->owner)));
    IdVector<BlockId, Bytes> served(problem.blocks.size());
    return planEachPool(problem, [&](const Packing& packing) -> Result<Offsets> {
        if (packing.pieces.empty()) return {};
        const PoolId pool = problem.blocks[packing.pieces.front().block].pool;
        const auto place = [&](BlockId block, Bytes offset) { served[block] = offset; };
        const auto config = buddyConfigFor(problem, pool);
        if (!config) return fail(config.error());
        const Status done = servePool(problem, pool, *config, place, context.stop);
        if (!done) return fail(done.error());
        Offsets offsets;
        for (const Piece& piece : packing.pieces) offsets.append(served[piece.block]);
        return offsets;
    });
}

}  // namespace stowage
