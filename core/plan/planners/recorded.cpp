// Uses the offsets that the file came with. Tensors that have none are fitted around them by TFLite Micro's rule, which
// is what that runtime does with a partial offline plan.
#include "core/plan/planners/planners.h"

namespace stowage {
namespace {

std::optional<Bytes> recordedOffset(const Problem& problem, const Block& block) {
    const Tensor* tensor = tensorOf(problem, block.owner);
    return tensor && !problem.capabilities.isPrediction ? tensor->recordedOffset : std::nullopt;
}

// Whether a reuse pass has put together what the file keeps apart.
bool contradictsRecord(const Problem& problem) {
    const auto& tensors = problem.graph.tensors;
    return std::ranges::any_of(problem.items, [&](const Item& item) {
        const auto id = item.origin.tensor();
        if (!id || problem.reuse.empty() || !problem.reuse[*id].shares()) return false;
        return tensors[*id].recordedOffset != tensors[*problem.reuse[*id].input].recordedOffset;
    });
}

Result<Plan> layOut(const Problem& problem, const PlanContext& context) {
    std::map<std::pair<PoolId, std::uint32_t>, std::vector<BlockId>> buffers;
    for (const BlockId id : problem.blocks.ids()) {
        const Tensor* tensor = tensorOf(problem, problem.blocks[id].owner);
        buffers[{problem.blocks[id].pool, tensor ? tensor->recordedArena : 0}].push_back(id);
    }
    if (buffers.empty()) return planNoReuse(problem, context);

    Plan plan;
    plan.placements.resize(problem.blocks.size());
    for (const auto& [buffer, blocks] : buffers) {
        Packing packing = makePacking(problem, blocks);
        for (Piece& piece : packing.pieces) {
            if (!piece.pin) piece.pin = recordedOffset(problem, problem.blocks[piece.block]);
        }
        const bool settled =
            std::ranges::all_of(packing.pieces, [](const Piece& piece) { return piece.pin.has_value(); });
        const auto offsets = settled ? pinnedOffsets(packing) : packGreedily(problem, packing, tflmRule, context);
        if (!offsets) return cancelled();
        const ArenaId arena = plan.arenas.append({buffer.first, heightOf(packing, *offsets)});
        for (const BlockId id : blocks) plan.placements[id].arena = arena;
        for (const PieceId id : packing.pieces.ids()) plan.placements[packing.pieces[id].block].offset = (*offsets)[id];
    }
    return plan;
}

}  // namespace

bool hasRecordedOffsets(const Problem& problem) {
    return std::ranges::any_of(problem.blocks,
                               [&](const Block& block) { return recordedOffset(problem, block).has_value(); });
}

bool isFullyRecorded(const Problem& problem) {
    const auto isSettled = [&](const Block& block) { return block.size == 0 || recordedOffset(problem, block); };
    return hasRecordedOffsets(problem) && std::ranges::all_of(problem.blocks, isSettled);
}

bool recordMayGetBelow(const Problem& problem, Bytes bound) {
    std::map<std::pair<PoolId, std::uint32_t>, Bytes> heights;
    for (const Block& block : problem.blocks) {
        const auto offset = recordedOffset(problem, block);
        if (!offset) continue;
        Bytes& height = heights[{block.pool, tensorOf(problem, block.owner)->recordedArena}];
        height = std::max(height, *offset + block.size);
    }
    Bytes total = 0;
    std::map<PoolId, Bytes> byPool;
    for (const auto& [arena, height] : heights) {
        total += height;
        byPool[arena.first] += height;
    }
    const auto isBelowItsBound = [&](const Pool& pool) { return byPool[pool.id] < pool.lowerBound; };
    return !heights.empty() && (total < bound || std::ranges::any_of(problem.pools, isBelowItsBound));
}

Result<Plan> planRecorded(const Problem& problem, const PlanContext& context) {
    if (!contradictsRecord(problem)) return layOut(problem, context);
    return buildProblem(problem.document, RecordedOffsets::Binding).and_then([&](Problem restated) {
        return layOut(restated, context).map([&](Plan plan) {
            plan.restated = std::make_shared<const Problem>(std::move(restated));
            return plan;
        });
    });
}

}  // namespace stowage
