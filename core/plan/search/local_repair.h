#pragma once

#include "core/plan/search/strategy.h"
#include "core/plan/search/sub_packing.h"

namespace stowage::search {

// A plan that is changed a few pieces at a time. It keeps a summary of each chunk of consecutive pieces, so it finds
// the highest piece, or those in a range of sections, without looking at them all. The pieces must be sorted by their
// first sections.
class WorkingPlan {
public:
    WorkingPlan(const Packing& packing, Offsets offsets);

    const Offsets& offsets() const { return m_offsets; }
    Bytes topOf(PieceId id) const { return m_offsets[id] + m_pieces[id].size; }
    PieceId highest() const { return std::ranges::max(m_chunks, {}, &Chunk::top).highest; }
    Bytes height() const { return topOf(highest()); }

    std::vector<PieceId> overlapping(SectionRange range, WorkBudget& budget) const;

    // A small packing problem: some pieces may move, and the others that are live with them are pinned where they are.
    struct Neighbourhood {
        Packing packing;
        IdVector<PieceId, PieceId> originals;  // Each piece's id in the whole plan.
        Offsets offsets;
    };

    // The `movable` ids must be in ascending order.
    Neighbourhood neighbourhoodOf(std::span<const PieceId> movable, WorkBudget& budget) const;
    void apply(const Neighbourhood& neighbourhood, const Offsets& offsets);

private:
    static constexpr std::size_t chunkSize = 32;

    struct Chunk {
        SectionRange sections;
        Bytes top = 0;
        PieceId highest{};
    };

    template <class Visit>
    void forEachIn(std::size_t chunk, Visit visit) const;
    void summarise(std::size_t chunk);

    const IdVector<PieceId, Piece>& m_pieces;
    Offsets m_offsets;
    std::vector<Chunk> m_chunks;
};

// Large neighbourhood search: a strategy that repacks the surroundings of the highest piece, again and again.
class LocalRepair : public Strategy {
public:
    LocalRepair(const Subproblem& subproblem, Rng rng) : m_packing(subproblem.packing), m_rng(rng) {}

    SearchResult advance(const Incumbent& incumbent, WorkBudget& budget) final;

protected:
    // Makes one attempt to lower the highest piece. Returns false to give up the rest of this time slice.
    virtual bool repair(WorkingPlan& plan, Bytes goal, WorkBudget& budget) = 0;

    // A range around the centre section, in which about `pieceCount` pieces begin.
    SectionRange rangeAround(std::uint32_t centre, double pieceCount) const;

    const Packing& packing() const { return m_packing; }
    Rng& rng() { return m_rng; }

private:
    const Packing& m_packing;
    Rng m_rng;
    std::optional<WorkingPlan> m_plan;
};

}  // namespace stowage::search
