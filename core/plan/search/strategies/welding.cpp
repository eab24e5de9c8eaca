// Welds pieces that make a rectangle together, as often as it can, and packs the few that are left: two with one
// lifetime stack, and one can continue another of its size. The load of every section stays what it was.
#include "core/plan/search/excerpt.h"
#include "core/plan/search/restarts.h"
#include "core/plan/search/strategy.h"

#include <numeric>

namespace stowage::search {
namespace {

class Welds {
public:
    Welds(const Packing& packing, Dice& dice, Meter& meter) : m_pieces(packing.pieces), m_dice(dice) {
        for (const PieceId id : m_pieces.ids()) m_loose.push_back(id);
        for (std::size_t before = 0;
             std::exchange(before, m_loose.size()) != m_loose.size() && !meter.isInterrupted();) {
            meter.spend(500 * std::ssize(m_loose));
            weldAlike([](const Piece& piece) { return Key{piece.sections.begin, piece.sections.end, 0}; }, true);
            weldAlike([](const Piece& piece) { return Key{piece.size, piece.sections.begin, 0}; }, false);
        }
    }

    std::vector<Piece> pieces() const {
        std::vector<Piece> loose;
        loose.reserve(m_loose.size());
        for (const PieceId id : m_loose) loose.push_back(m_pieces[id]);
        return loose;
    }

    Offsets unweld(const Excerpt& excerpt, const Offsets& welded) const {
        Offsets offsets(m_pieces.size());
        for (const PieceId id : welded.ids()) offsets[m_loose[excerpt.positions[id]]] = welded[id];
        for (const Seam& seam : std::views::reverse(m_seams)) offsets[seam.piece] = offsets[seam.onto] + seam.offset;
        return offsets;
    }

private:
    using Key = std::tuple<Bytes, std::uint32_t, std::uint64_t>;

    struct Seam {
        PieceId piece{};
        PieceId onto{};
        Bytes offset = 0;
    };

    // Takes the pieces in the order of their keys, and at random among equals.
    void weldAlike(Key (*keyOf)(const Piece&), bool stacks) {
        std::vector<std::pair<Key, PieceId>> keyed;
        for (const PieceId id : m_loose) std::get<2>(keyed.emplace_back(keyOf(m_pieces[id]), id).first) = m_dice.next();
        std::ranges::sort(keyed);
        m_loose.clear();
        std::multimap<Key, PieceId> open;  // By the key that the next piece must have.
        for (const auto& [key, id] : keyed) {
            const Piece& piece = m_pieces[id];
            open.erase(open.begin(), open.lower_bound(keyOf(piece)));
            PieceId onto = id;
            if (const auto match = open.find(keyOf(piece));
                match != open.end() && mayWeld(m_pieces[match->second], piece)) {
                onto = open.extract(match).mapped();
                m_seams.push_back({id, onto, stacks ? m_pieces[onto].size : 0});
                m_pieces[onto].size += stacks ? piece.size : 0;
                m_pieces[onto].sections.end = piece.sections.end;
            } else {
                m_loose.push_back(id);
            }
            open.emplace(stacks ? keyOf(piece) : Key{piece.size, piece.sections.end, 0}, onto);
        }
    }

    static bool mayWeld(const Piece& a, const Piece& b) {
        return !a.pin && !b.pin && a.alignment == b.alignment && a.size % a.alignment == 0;
    }

    IdVector<PieceId, Piece> m_pieces;
    Dice& m_dice;
    std::vector<PieceId> m_loose;
    std::vector<Seam> m_seams;
};

class Welder : public Strategy {
public:
    Welder(const Terrain& terrain, Dice dice) : m_packing(terrain.packing), m_dice(dice) {}

    Finding advance(const Standing& standing, Meter& meter) override {
        constexpr int attempts = 7;
        Finding finding;
        while (m_helps && meter.allowsMore() && !finding.settles(standing)) {
            const Welds welds(m_packing, m_dice, meter);
            const Excerpt excerpt = excerptOf(welds.pieces());
            m_helps = 2 * excerpt.packing.pieces.size() <= m_packing.pieces.size() && suitsExactSearch(excerpt.packing);
            if (!m_helps) break;
            Restarts restarts(excerpt.packing);
            Bytes capacity = standing.goal;
            for (int attempt = 0; attempt < attempts && !finding.settles(standing); ++attempt) {
                if (restarts.attempt(capacity, nullptr, m_dice, meter) == ExactSearch::Verdict::Fits)
                    finding.offer(m_packing, standing, welds.unweld(excerpt, restarts.offsets()));
                const Bytes height = finding.offsets ? finding.height : standing.height;
                capacity = standing.goal + (attempt % 2 == 0 ? 0 : m_dice.partOf(height - standing.goal));
            }
        }
        return finding;
    }

private:
    const Packing& m_packing;
    Dice m_dice;
    bool m_helps = true;
};

}  // namespace

std::unique_ptr<Strategy> makeWelder(const Terrain& terrain, Dice dice, Seat /*seat*/) {
    return std::make_unique<Welder>(terrain, dice);
}

}  // namespace stowage::search
