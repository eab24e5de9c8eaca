#pragma once

#include "core/plan/gaps.h"
#include "core/plan/packing.h"
#include "core/plan/planner.h"

namespace stowage {

// Which of the gaps that are large enough a block takes. If there is none, it goes on top.
enum class Fit : std::uint8_t {
    Lowest,
    Tightest,         // Of equally tight gaps, it takes the lowest.
    TightestBetween,  // Like Tightest, but it never uses the gap below the lowest neighbour.
};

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

// A gap that a greedy planner looked at, and what it decided.
struct ConsideredGap {
    enum class Outcome : std::uint8_t { Taken, TooSmall, Misaligned, BelowAll, Looser };

    Range range;
    Outcome outcome{};
};

// Picks the piece's offset among the gaps. Given a `log`, it also records each gap that it passes, even those that are
// too small. That does not change the choice.
Bytes chooseOffset(GapWalk& gaps, const Piece& piece, Fit fit, std::vector<ConsideredGap>* log = nullptr);

// Takes O(n log² n) time while few blocks are live at once, and up to O(n²) when many are. Returns nothing if it is
// asked to stop, or if `givesUp` returns true for the number of address ranges that it has looked at so far.
std::optional<Offsets> packGreedily(const Problem& problem, const Packing& packing, const GreedyRule& rule,
                                    const PlanContext& context, const std::function<bool(std::int64_t)>& givesUp = {});

// Works like packGreedily, with the order of the unpinned pieces given.
std::optional<Offsets> packInOrder(const Packing& packing, std::span<const PieceId> order, Fit fit,
                                   const PlanContext& context, const std::function<bool(std::int64_t)>& givesUp = {});

Result<Plan> planGreedily(const Problem& problem, const GreedyRule& rule, const PlanContext& context);

}  // namespace stowage
