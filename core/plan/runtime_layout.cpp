#include "core/plan/runtime_layout.h"

#include "core/plan/planners/planners.h"

namespace stowage {
namespace {

Plan withScratchRefitted(const Problem& problem, Plan plan) {
    if (plan.arenas.size() != 1 || plan.restated) return plan;
    Packing packing = packingsByPool(problem).front();
    for (Piece& piece : packing.pieces) {
        if (!isKernelScratch(problem, problem.blocks[piece.block].owner))
            piece.pin = plan.placements[piece.block].offset;
    }
    const Offsets offsets = *packGreedily(problem, packing, tflmRule, {});
    for (const PieceId id : packing.pieces.ids()) {
        Bytes& offset = plan.placements[packing.pieces[id].block].offset;
        if (std::exchange(offset, offsets[id]) != offsets[id]) plan.traits.scratchMoved = true;
    }
    plan.arenas.front().size = heightOf(packing, offsets);
    return plan;
}

// Makes one block of all the scratch of each operator. The runtime's rule always finds room for the requests in a gap
// that large, whereas it may fail to find a way of spreading them over several gaps.
Problem withScratchJoined(Problem problem) {
    std::map<Step, BlockId> joinedByStep;
    for (const BlockId id : problem.blocks.ids()) {
        if (!isKernelScratch(problem, problem.blocks[id].owner)) continue;
        const auto [joined, isFirst] = joinedByStep.emplace(problem.blocks[id].life.first, id);
        if (!isFirst) problem.blocks[joined->second].size += std::exchange(problem.blocks[id].size, 0);
    }
    return problem;
}

Result<Plan> searchWithScratchJoined(const Planner& planner, const Problem& problem, const PlanContext& context) {
    PlanContext afresh{.stop = context.stop, .threads = context.threads, .search = context.search};
    afresh.search.start = nullptr;
    return planner.run(withScratchJoined(problem), afresh).map([&](Plan plan) {
        return withScratchRefitted(problem, std::move(plan));
    });
}

}  // namespace

Result<Plan> runPlanner(const Planner& planner, const Problem& problem, const PlanContext& context) {
    if (!problem.runtime) return planner.run(problem, context);
    PlanContext refitting = context;
    if (context.onInterim)
        refitting.onInterim = [&](const Plan& interim) { context.onInterim(withScratchRefitted(problem, interim)); };
    auto planned = planner.run(problem, refitting);
    if (!planned) return planned;
    Plan plan = withScratchRefitted(problem, *planned);
    if (!planner.traits.searches || plan.total() <= planned->total()) return plan;

    return searchWithScratchJoined(planner, problem, context).map([&](Plan joined) {
        joined.provedBounds = plan.provedBounds;  // What it has proved holds only for joined scratch.
        return joined.total() < plan.total() ? std::move(joined) : std::move(plan);
    });
}

}  // namespace stowage
