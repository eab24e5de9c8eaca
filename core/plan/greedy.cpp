#include "core/plan/greedy.h"

#include "core/plan/conflict_index.h"

namespace stowage {

namespace {

using Outcome = ConsideredGap::Outcome;

std::optional<Outcome> reasonToReject(Range gap, const Piece& piece, Fit fit) {
    if (gap.size() < piece.size) return Outcome::TooSmall;
    if (alignUp(gap.begin, piece.alignment) + piece.size > gap.end) return Outcome::Misaligned;
    if (fit == Fit::TightestBetween && gap.begin == 0) return Outcome::BelowAll;
    return std::nullopt;
}

}  // namespace

Bytes chooseOffset(GapWalk& gaps, const Piece& piece, Fit fit, std::vector<ConsideredGap>* log) {
    const Bytes smallestGap = log ? 1 : piece.size;
    std::optional<Range> best;
    Range gap = gaps.next(smallestGap);
    for (; gap.end != openEnd; gap = gaps.next(smallestGap)) {
        const auto rejection = reasonToReject(gap, piece, fit);
        if (log) log->push_back({gap, rejection.value_or(Outcome::Looser)});
        if (rejection) continue;
        if (!best || gap.size() < best->size()) best = gap;
        if (fit == Fit::Lowest || gap.size() == piece.size) break;
    }
    if (log && best) std::ranges::find(*log, *best, &ConsideredGap::range)->outcome = Outcome::Taken;
    if (log && !best) log->push_back({gap, Outcome::Taken});
    return alignUp(best.value_or(gap).begin, piece.alignment);
}

std::optional<Offsets> packGreedily(const Problem& problem, const Packing& packing, const GreedyRule& rule,
                                    const PlanContext& context, const std::function<bool(std::int64_t)>& givesUp) {
    return packInOrder(packing, rule.order(problem, packing), rule.fit, context, givesUp);
}

std::optional<Offsets> packInOrder(const Packing& packing, std::span<const PieceId> order, Fit fit,
                                   const PlanContext& context, const std::function<bool(std::int64_t)>& givesUp) {
    constexpr std::size_t piecesBetweenChecks = 64;
    constexpr std::size_t piecesBetweenReports = 4096;
    Offsets offsets = pinnedOffsets(packing);
    ConflictIndex index(packing);
    for (const Piece& piece : packing.pieces) {
        if (piece.pin) index.add(piece.sections, {*piece.pin, *piece.pin + piece.size});
    }
    GapWalk gaps;
    std::size_t placed = 0;
    for (const PieceId id : order) {
        if (placed % piecesBetweenChecks == 0) {
            if (context.stop.stop_requested() || (givesUp && givesUp(gaps.work()))) return std::nullopt;
        }
        ++placed;
        if (placed % piecesBetweenReports == 0 && context.onProgress)
            context.onProgress(static_cast<double>(placed) / static_cast<double>(offsets.size()));
        const Piece& piece = packing.pieces[id];
        index.findGaps(piece.sections, gaps);
        offsets[id] = chooseOffset(gaps, piece, fit);
        index.add(piece.sections, {offsets[id], offsets[id] + piece.size});
    }
    return offsets;
}

Result<Plan> planGreedily(const Problem& problem, const GreedyRule& rule, const PlanContext& context) {
    return planEachPool(problem, [&](const Packing& packing) -> Result<Offsets> {
        auto offsets = packGreedily(problem, packing, rule, context);
        if (!offsets) return cancelled();
        return std::move(*offsets);
    });
}

}  // namespace stowage
