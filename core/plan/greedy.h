#pragma once

#include "core/plan/gaps.h"
#include "core/plan/packing.h"
#include "core/plan/planner.h"

namespace stowage {

// A greedy planner places the pinned pieces, and then the others one by one, never moving any.
struct GreedyRule {
    std::vector<PieceId> (*order)(const Problem&, const Packing&);  // It lists the unpinned pieces.
    Fit fit;
};

// The unpinned pieces by ascending key, and in declaration order where keys are equal.
template <class KeyOf>
std::vector<PieceId> orderedBy(const Packing& packing, KeyOf keyOf) {
    std::vector<std::pair<std::invoke_result_t<KeyOf, const Piece&>, PieceId>> keyed;
    keyed.reserve(packing.pieces.size());
    for (const PieceId id : packing.pieces.ids()) {
        if (!packing.pieces[id].pin) keyed.emplace_back(keyOf(packing.pieces[id]), id);
    }
    std::ranges::sort(keyed);
    std::vector<PieceId> order;
    order.reserve(keyed.size());
    for (const auto& entry : keyed) order.push_back(entry.second);
    return order;
}

// Picks the piece's offset among the gaps. Given a `log`, it also records each gap that it passes, even those that are
// too small. That does not change the choice.
Bytes chooseOffset(GapWalk& gaps, const Piece& piece, Fit fit, std::vector<ConsideredGap>* log = nullptr);

// Takes about O(n log² n) time if lifetimes are short or nested, and up to O(n²) if many long ones cross. Returns
// nothing if it is asked to stop, or if `givesUp` returns true for the work so far, which is counted in address ranges.
std::optional<Offsets> packGreedily(const Problem& problem, const Packing& packing, const GreedyRule& rule,
                                    const PlanContext& context, const std::function<bool(std::int64_t)>& givesUp = {});

// Works like packGreedily, with the order of the unpinned pieces given.
std::optional<Offsets> packInOrder(const Packing& packing, std::span<const PieceId> order, Fit fit,
                                   const PlanContext& context, const std::function<bool(std::int64_t)>& givesUp = {});

Result<Plan> planGreedily(const Problem& problem, const GreedyRule& rule, const PlanContext& context);

}  // namespace stowage
