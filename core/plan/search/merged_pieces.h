#pragma once

#include "core/plan/search/chain_candidates.h"
#include "core/plan/search/work_budget.h"

#include <set>

namespace stowage::search {

// A coarser form of a packing, in which pieces that form a rectangle together, or nearly so, are one piece. Pieces with
// one lifetime are stacked, and a piece is chained to one of much the same size that has just ended. Any plan of the
// merged pieces is a plan of the original ones.
class MergedPieces {
public:
    struct Parameters {
        Bytes capacity = 0;    // No merge raises the load of a section above this.
        double tolerance = 0;  // Pieces are chained only if their sizes differ by at most this share.
        std::set<ChainCandidate::Key> postponed;  // These doubtful chains are made only when no other is left.
    };

    MergedPieces(const Packing& packing, const Parameters& parameters, Rng& rng, WorkBudget& budget);

    const Packing& coarse() const { return m_coarse; }

    // The doubtful chains whose result was never stacked and chained further. A wrong chain fits nothing else, so it is
    // likely to be among these.
    const std::vector<ChainCandidate::Key>& suspects() const { return m_suspects; }

    // Turns a plan of the merged pieces into one of the original pieces.
    Offsets expand(const Offsets& coarseOffsets) const;

private:
    // The original piece lies at this offset within the one that it was merged into.
    struct Merge {
        PieceId piece{};
        PieceId onto{};
        Bytes offset = 0;
    };

    struct Provenance {
        PieceId bottom{};                                 // An original piece that starts at the merged piece's offset.
        std::vector<ChainCandidate::Key> doubtfulChains;  // Those that were made since the piece was last stacked.
    };

    // Makes all the chains that are sure or, if there are none, a few of those least in doubt. Returns how many.
    std::size_t chainRound(const Parameters& parameters, Rng& rng, WorkBudget& budget);
    void chain(const ChainCandidate& candidate);
    PieceId stackUp(const Stack& stack);
    void absorb(PieceId piece, PieceId onto, Bytes offset);
    void dropAbsorbed();

    std::size_t m_originalCount;
    Packing m_coarse;
    IdVector<PieceId, Provenance> m_provenances;
    IdVector<PieceId, bool> m_isAbsorbed;
    std::vector<Merge> m_merges;
    std::vector<ChainCandidate::Key> m_suspects;
};

}  // namespace stowage::search
