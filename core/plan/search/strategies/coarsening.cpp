// Coarsening: merges pieces that form a rectangle together, for as long as any do, and packs the few that are left by
// exact search. Two pieces with one lifetime are stacked, and a piece is chained to one of its size that has just
// ended. Neither changes the load of any section.
#include "core/plan/search/restarting_search.h"
#include "core/plan/search/strategy.h"
#include "core/plan/search/sub_packing.h"

#include <map>

namespace stowage::search {
namespace {

class MergedPieces {
public:
    MergedPieces(const Packing& packing, Rng& rng, WorkBudget& budget) : m_pieces(packing.pieces), m_rng(rng) {
        for (const PieceId id : m_pieces.ids()) m_roots.push_back(id);
        std::size_t countBefore = 0;
        while (m_roots.size() != countBefore && !budget.isInterrupted()) {
            countBefore = m_roots.size();
            budget.spend(500 * std::ssize(m_roots));
            mergeAll(Direction::Stack);
            mergeAll(Direction::Chain);
        }
    }

    std::vector<Piece> pieces() const {
        std::vector<Piece> roots;
        roots.reserve(m_roots.size());
        for (const PieceId id : m_roots) roots.push_back(m_pieces[id]);
        return roots;
    }

    // Turns a plan of the merged pieces into one of the original pieces.
    Offsets expand(const SubPacking& subPacking, const Offsets& coarse) const {
        Offsets offsets(m_pieces.size());
        for (const PieceId id : coarse.ids()) offsets[m_roots[subPacking.positions[id]]] = coarse[id];
        for (const Merge& merge : std::views::reverse(m_merges))
            offsets[merge.piece] = offsets[merge.onto] + merge.offset;
        return offsets;
    }

private:
    enum class Direction : std::uint8_t { Stack, Chain };

    // What two pieces must have in common to merge.
    using Key = std::pair<Bytes, std::uint32_t>;

    // The piece lies at this offset within the one that it was merged into.
    struct Merge {
        PieceId piece{};
        PieceId onto{};
        Bytes offset = 0;
    };

    // Visits the pieces in the order of their keys, and in random order where the keys are equal.
    void mergeAll(Direction direction) {
        const bool stacks = direction == Direction::Stack;
        std::vector<std::tuple<Key, std::uint64_t, PieceId>> keyed;
        for (const PieceId id : m_roots) {
            const Piece& piece = m_pieces[id];
            const Key key =
                stacks ? Key{piece.sections.begin, piece.sections.end} : Key{piece.size, piece.sections.begin};
            keyed.emplace_back(key, m_rng.next(), id);
        }
        std::ranges::sort(keyed);
        m_roots.clear();
        std::multimap<Key, PieceId> open;  // The pieces that can still grow, by the key that a partner must have.
        for (const auto& [key, tieBreak, id] : keyed) {
            const Piece& piece = m_pieces[id];
            open.erase(open.begin(), open.lower_bound(key));
            PieceId onto = id;
            const auto match = open.find(key);
            if (match != open.end() && mayMerge(m_pieces[match->second], piece)) {
                onto = open.extract(match).mapped();
                m_merges.push_back({id, onto, stacks ? m_pieces[onto].size : 0});
                if (stacks) m_pieces[onto].size += piece.size;
                m_pieces[onto].sections.end = piece.sections.end;
            } else {
                m_roots.push_back(id);
            }
            open.emplace(stacks ? key : Key{piece.size, piece.sections.end}, onto);
        }
    }

    static bool mayMerge(const Piece& a, const Piece& b) {
        return !a.pin && !b.pin && a.alignment == b.alignment && a.size % a.alignment == 0;
    }

    IdVector<PieceId, Piece> m_pieces;
    Rng& m_rng;
    std::vector<PieceId> m_roots;  // The pieces that have not been merged into another.
    std::vector<Merge> m_merges;
};

class Coarsening : public Strategy {
public:
    Coarsening(const Subproblem& subproblem, Rng rng) : m_packing(subproblem.packing), m_rng(rng) {}

    std::string_view name() const override { return "merging blocks that fit together"; }

    SearchResult advance(const Incumbent& incumbent, WorkBudget& budget) override {
        constexpr int attempts = 7;
        SearchResult result;
        while (m_helps && budget.allowsMore() && !result.isConclusive(incumbent)) {
            const MergedPieces merged(m_packing, m_rng, budget);
            const SubPacking subPacking = makeSubPacking(merged.pieces());
            m_helps =
                2 * subPacking.packing.pieces.size() <= m_packing.pieces.size() && suitsExactSearch(subPacking.packing);
            if (!m_helps) break;
            RestartingSearch search(subPacking.packing);
            Bytes capacity = incumbent.goal;
            for (int attempt = 0; attempt < attempts && !result.isConclusive(incumbent); ++attempt) {
                if (search.attempt(capacity, nullptr, m_rng, budget) == ExactSearch::Feasibility::Fits)
                    result.offer(m_packing, incumbent, merged.expand(subPacking, search.offsets()));
                const Bytes height = result.offsets ? result.height : incumbent.height;
                capacity = incumbent.goal + (attempt % 2 == 0 ? 0 : m_rng.fractionOf(height - incumbent.goal));
            }
        }
        return result;
    }

private:
    const Packing& m_packing;
    Rng m_rng;
    bool m_helps = true;  // It turns false once merging has left too many pieces.
};

}  // namespace

std::unique_ptr<Strategy> makeCoarsening(const Subproblem& subproblem, Rng rng, WorkerIndex /*index*/) {
    return std::make_unique<Coarsening>(subproblem, rng);
}

}  // namespace stowage::search
