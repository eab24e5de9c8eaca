#include "core/plan/greedy.h"

#include "core/plan/conflict_index.h"
#include "core/plan/free_space.h"

namespace stowage {

namespace {

using Outcome = ConsideredGap::Outcome;

// Places pieces in a given order. Walking up through the gaps is quickest while few pieces are live at once, and
// FreeSpace is quickest when many are, unless their lifetimes cross a lot. Both choose the same offsets, so the packer
// changes between them as the work that they have counted suggests.
class GreedyPacker {
public:
    GreedyPacker(const Packing& packing, std::span<const PieceId> order, Fit fit, const PlanContext& context,
                 const std::function<bool(std::int64_t)>& givesUp)
        : m_packing(packing),
          m_order(order),
          m_fit(fit),
          m_context(context),
          m_givesUp(givesUp),
          m_offsets(pinnedOffsets(packing)) {}

    std::optional<Offsets> run() {
        const auto pieces = static_cast<double>(m_packing.pieces.size());
        placeByWalking([&] { return workOfRemainingPieces() > breakEvenPerPiece * pieces; });
        if (!isOver()) {
            // A walk's work grows with the square of the number of pieces, and FreeSpace has to stay below that.
            const std::int64_t walked = m_work;
            const double walkFactor = static_cast<double>(walked) / squared(m_placed);
            placeInFreeSpace([&] { return static_cast<double>(m_work - walked) > walkFactor * squared(m_placed); });
        }
        if (!isOver()) placeByWalking([] { return false; });
        return m_hasGivenUp ? std::nullopt : std::optional(std::move(m_offsets));
    }

private:
    // Work is counted in the address ranges that a walk passes in the same time.
    static constexpr std::int64_t workPerRectangle = 12;
    // FreeSpace costs about twice this for a piece, but so do the later walks, whose work keeps growing.
    static constexpr double breakEvenPerPiece = 400;

    static double squared(std::size_t count) { return static_cast<double>(count * count); }

    bool isOver() const { return m_hasGivenUp || m_placed == m_order.size(); }

    double workOfRemainingPieces() const {
        const double workPerPiece = static_cast<double>(m_work) / static_cast<double>(m_placed);
        return workPerPiece * static_cast<double>(m_order.size() - m_placed);
    }

    template <class Visit>
    void forEachPlaced(Visit visit) const {
        for (const Piece& piece : m_packing.pieces) {
            if (piece.pin) visit(piece.sections, Range{*piece.pin, *piece.pin + piece.size});
        }
        for (const PieceId id : m_order.first(m_placed)) {
            const Piece& piece = m_packing.pieces[id];
            visit(piece.sections, Range{m_offsets[id], m_offsets[id] + piece.size});
        }
    }

    void placeByWalking(const std::function<bool()>& isTooSlow) {
        ConflictIndex index(m_packing);
        forEachPlaced([&](SectionRange sections, Range bytes) { index.add(sections, bytes); });
        GapWalk gaps;
        const std::int64_t workBefore = m_work;
        placeUntil(isTooSlow, [&](const Piece& piece) {
            index.findGaps(piece.sections, gaps);
            const Bytes offset = chooseOffset(gaps, piece, m_fit);
            index.add(piece.sections, {offset, offset + piece.size});
            m_work = workBefore + gaps.work();
            return offset;
        });
    }

    void placeInFreeSpace(const std::function<bool()>& isTooSlow) {
        std::vector<FreeSpace::Obstacle> obstacles;
        forEachPlaced([&](SectionRange sections, Range bytes) { obstacles.push_back({bytes, sections}); });
        FreeSpace space(m_packing, m_fit, std::move(obstacles));
        const std::int64_t workBefore = m_work - workPerRectangle * space.work();
        placeUntil(isTooSlow, [&](const Piece& piece) {
            const Bytes offset = space.place(piece);
            m_work = workBefore + workPerRectangle * space.work();
            return offset;
        });
    }

    template <class Place>
    void placeUntil(const std::function<bool()>& isTooSlow, Place place) {
        constexpr std::size_t piecesBetweenChecks = 64;
        constexpr std::size_t piecesBetweenReports = 4096;
        while (!isOver()) {
            m_hasGivenUp = m_context.stop.stop_requested() || (m_givesUp && m_givesUp(m_work));
            if (m_hasGivenUp) return;
            const auto batch = m_order.subspan(m_placed, std::min(piecesBetweenChecks, m_order.size() - m_placed));
            for (const PieceId id : batch) m_offsets[id] = place(m_packing.pieces[id]);
            m_placed += batch.size();
            if (m_placed % piecesBetweenReports == 0 && m_context.onProgress)
                m_context.onProgress(static_cast<double>(m_placed) / static_cast<double>(m_offsets.size()));
            if (isTooSlow()) return;
        }
    }

    const Packing& m_packing;
    std::span<const PieceId> m_order;
    Fit m_fit;
    const PlanContext& m_context;
    const std::function<bool(std::int64_t)>& m_givesUp;
    Offsets m_offsets;
    std::size_t m_placed = 0;
    std::int64_t m_work = 0;
    bool m_hasGivenUp = false;
};

}  // namespace

Bytes chooseOffset(GapWalk& gaps, const Piece& piece, Fit fit, std::vector<ConsideredGap>* log) {
    const Bytes smallestGap = log ? 1 : piece.size;
    std::optional<Range> best;
    Range gap = gaps.next(smallestGap);
    for (; gap.end != openEnd; gap = gaps.next(smallestGap)) {
        const auto rejection = reasonToReject(gap, piece.size, piece.alignment, fit);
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
    return GreedyPacker(packing, order, fit, context, givesUp).run();
}

Result<Plan> planGreedily(const Problem& problem, const GreedyRule& rule, const PlanContext& context) {
    return planEachPool(problem, [&](const Packing& packing) -> Result<Offsets> {
        auto offsets = packGreedily(problem, packing, rule, context);
        if (!offsets) return cancelled();
        return std::move(*offsets);
    });
}

}  // namespace stowage
