#include "core/plan/packing.h"

#include "core/model/timeline.h"

#include <numeric>

namespace stowage {
namespace {

std::size_t positionOfPool(const Problem& problem, PoolId pool) {
    return static_cast<std::size_t>(std::ranges::lower_bound(problem.pools, pool, {}, &Pool::id) -
                                    problem.pools.begin());
}

}  // namespace

Packing makePacking(const Problem& problem, std::span<const BlockId> blocks) {
    Packing packing;
    std::vector<Lifetime> lifetimes;
    packing.pieces.reserve(blocks.size());
    lifetimes.reserve(blocks.size());
    for (const BlockId id : blocks) {
        const Block& block = problem.blocks[id];
        if (block.size == 0) continue;
        packing.pieces.append({.size = block.size, .alignment = block.alignment, .pin = block.pin, .block = id});
        lifetimes.push_back(block.life);
    }

    struct Slot {
        bool starts = false;
        bool ends = false;
        std::uint32_t section = 0;
    };
    const Timeline timeline(lifetimes);
    std::vector<Slot> slots(timeline.size());
    for (const Lifetime life : lifetimes) {
        slots[timeline.begin(life)].starts = true;
        slots[timeline.end(life)].ends = true;
    }
    // The live set is maximal just before the first end that follows a start.
    bool grew = false;
    for (Slot& slot : slots) {
        if (slot.ends && grew) {
            ++packing.sectionCount;
            grew = false;
        }
        slot.section = packing.sectionCount;
        grew = grew || slot.starts;
    }
    for (const PieceId id : packing.pieces.ids()) {
        const Lifetime life = lifetimes[indexOf(id)];
        packing.pieces[id].sections = {slots[timeline.begin(life)].section, slots[timeline.end(life)].section};
    }
    return packing;
}

std::vector<Packing> packingsByPool(const Problem& problem) {
    std::vector<std::vector<BlockId>> blocks(problem.pools.size());
    for (const BlockId id : problem.blocks.ids())
        blocks[positionOfPool(problem, problem.blocks[id].pool)].push_back(id);
    std::vector<Packing> packings;
    packings.reserve(blocks.size());
    for (const auto& ofPool : blocks) packings.push_back(makePacking(problem, ofPool));
    return packings;
}

Bytes heightOf(const Packing& packing, const Offsets& offsets) {
    Bytes height = 0;
    for (const PieceId id : packing.pieces.ids()) height = std::max(height, offsets[id] + packing.pieces[id].size);
    return height;
}

std::vector<Bytes> loadsOf(const Packing& packing) {
    std::vector<Bytes> loads(packing.sectionCount + 1);
    for (const Piece& piece : packing.pieces) {
        loads[piece.sections.begin] += piece.size;
        loads[piece.sections.end] -= piece.size;
    }
    std::partial_sum(loads.begin(), loads.end(), loads.begin());
    loads.pop_back();
    return loads;
}

Plan assemblePlan(const Problem& problem, std::span<const Packing> packings, std::span<const Offsets> offsets) {
    Plan plan;
    plan.placements.reserve(problem.blocks.size());
    for (const Block& block : problem.blocks)
        plan.placements.append({.arena = static_cast<ArenaId>(positionOfPool(problem, block.pool))});
    for (std::size_t pool = 0; pool < packings.size(); ++pool) {
        const auto& pieces = packings[pool].pieces;
        plan.arenas.append({problem.pools[pool].id, heightOf(packings[pool], offsets[pool])});
        for (const PieceId id : pieces.ids()) plan.placements[pieces[id].block].offset = offsets[pool][id];
    }
    return plan;
}

Result<Plan> planEachPool(const Problem& problem, const std::function<Result<Offsets>(const Packing&)>& pack) {
    const std::vector<Packing> packings = packingsByPool(problem);
    std::vector<Offsets> offsets;
    for (const Packing& packing : packings) {
        auto packed = pack(packing);
        if (!packed) return fail(packed.error());
        offsets.push_back(std::move(*packed));
    }
    return assemblePlan(problem, packings, offsets);
}

Offsets pinnedOffsets(const Packing& packing) {
    Offsets offsets;
    offsets.reserve(packing.pieces.size());
    for (const Piece& piece : packing.pieces) offsets.append(piece.pin.value_or(0));
    return offsets;
}

Bytes pinnedHeight(const Packing& packing) {
    Bytes height = 0;
    for (const Piece& piece : packing.pieces) {
        if (piece.pin) height = std::max(height, *piece.pin + piece.size);
    }
    return height;
}

}  // namespace stowage
