#pragma once

#include "core/plan/search/excerpt.h"
#include "core/plan/search/strategy.h"

namespace stowage::search {

// A plan that is mended piece by piece. It finds its highest piece, and those of a stretch of time, without looking at
// them all. The pieces must be in the order of their first sections.
class Draft {
public:
    Draft(const Packing& packing, Offsets offsets);

    const Offsets& offsets() const { return m_offsets; }
    Bytes topOf(PieceId id) const { return m_offsets[id] + m_pieces[id].size; }
    PieceId highest() const { return std::ranges::max(m_chunks, {}, &Chunk::top).highest; }
    Bytes height() const { return topOf(highest()); }

    std::vector<PieceId> overlapping(Sections run, Meter& meter) const;

    // Some pieces set free among all the others that they meet, which are pinned where they are.
    struct Patch {
        Packing packing;
        IdVector<PieceId, PieceId> originals;
        Offsets offsets;
    };

    // `free` is in ascending order.
    Patch patchOf(std::span<const PieceId> free, Meter& meter) const;
    void mend(const Patch& patch, const Offsets& offsets);

private:
    static constexpr std::size_t chunkSize = 32;

    struct Chunk {
        Sections sections;
        Bytes top = 0;
        PieceId highest{};
    };

    template <class Visit>
    void forEachIn(std::size_t chunk, Visit visit) const;
    void survey(std::size_t chunk);

    const IdVector<PieceId, Piece>& m_pieces;
    Offsets m_offsets;
    std::vector<Chunk> m_chunks;
};

// A strategy that lowers the highest piece of a draft, again and again.
class Mender : public Strategy {
public:
    Mender(const Terrain& terrain, Dice dice) : m_packing(terrain.packing), m_dice(dice) {}

    Finding advance(const Standing& standing, Meter& meter) final;

protected:
    // False if it sees no use in being called again.
    virtual bool mend(Draft& draft, Bytes goal, Meter& meter) = 0;

    // Around a section, long enough for about that many pieces to begin in it.
    Sections runAround(std::uint32_t centre, double pieces) const;

    const Packing& packing() const { return m_packing; }
    Dice& dice() { return m_dice; }

private:
    const Packing& m_packing;
    Dice m_dice;
    std::optional<Draft> m_draft;
};

}  // namespace stowage::search
