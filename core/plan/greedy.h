#pragma once

#include "core/plan/gaps.h"
#include "core/plan/packing.h"
#include "core/plan/planner.h"

namespace stowage {

// Which of the gaps that are large enough a block takes. If there is none, it goes on top.
enum class Fit : std::uint8_t {
    Lowest,
    Tightest,         // The lowest of equally tight ones.
    TightestBetween,  // The same, but the gap below the lowest neighbour is never used.
};

// A greedy planner places the pinned pieces, and then the others one by one, never moving any.
struct GreedyRule {
    std::vector<PieceId> (*order)(const Problem&, const Packing&);  // Of the unpinned pieces.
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

struct ConsideredGap {
    enum class Outcome : std::uint8_t { Taken, TooSmall, Misaligned, BelowAll, Looser };

    Range range;
    Outcome outcome{};
};

// With a `log`, it also walks the gaps that are too small, and notes each one's fate. The choice is the same.
Bytes chooseOffset(GapWalk& gaps, const Piece& piece, Fit fit, std::vector<ConsideredGap>* log = nullptr);

// O(n log² n) while few blocks are live at once; towards O(n²) when many are. Gives up, with nothing, when it is
// asked to stop or when `givesUp` says so of the number of ranges that it has passed.
std::optional<Offsets> packGreedily(const Problem& problem, const Packing& packing, const GreedyRule& rule,
                                    const PlanContext& context, const std::function<bool(std::int64_t)>& givesUp = {});

// The same for any order of the unpinned pieces.
std::optional<Offsets> packInOrder(const Packing& packing, std::span<const PieceId> order, Fit fit,
                                   const PlanContext& context, const std::function<bool(std::int64_t)>& givesUp = {});

Result<Plan> planGreedily(const Problem& problem, const GreedyRule& rule, const PlanContext& context);

}  // namespace stowage
