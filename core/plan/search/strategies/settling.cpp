// Turns the plan upside down and lets the pieces fall, one by one, each into the lowest hole that takes it. Without
// pins or alignments that never makes it higher, and it makes it lower whenever the tallest stack loses a piece.
#include "core/plan/search/first_fit.h"
#include "core/plan/search/strategy.h"

namespace stowage::search {
namespace {

class Settler : public Strategy {
public:
    Settler(const Terrain& terrain, Dice dice) : m_packing(terrain.packing), m_dice(dice) {}

    Finding advance(const Standing& standing, Meter& meter) override {
        if (m_height > standing.height) {
            m_offsets = standing.best;
            m_height = standing.height;
        }
        Finding finding;
        while (m_affordable && meter.allowsMore() && !finding.settles(standing)) {
            auto offsets = dropInOrder(m_packing, nextOrder(standing.goal), meter);
            m_affordable = offsets.has_value();
            if (!offsets || heightOf(m_packing, *offsets) > m_height) continue;
            m_offsets = std::move(*offsets);
            m_height = heightOf(m_packing, m_offsets);
            finding.offer(m_packing, standing, m_offsets);
        }
        return finding;
    }

private:
    // Half the time it stays upright instead, and the pieces that end too high go in at some earlier point.
    std::vector<PieceId> nextOrder(Bytes goal) {
        const bool upright = m_dice.oneIn(2);
        const Bytes target = goal + m_dice.partOf(m_height - goal);
        const Bytes earlier = m_dice.partOf(m_height);
        return orderedBy(m_packing, [&](const Piece& piece) {
            const Bytes offset = m_offsets[idOf(m_packing, piece)];
            if (!upright) return -offset - piece.size;
            return offset + piece.size > target ? earlier : offset;
        });
    }

    const Packing& m_packing;
    Dice m_dice;
    Offsets m_offsets;
    Bytes m_height = maxBytes;
    bool m_affordable = true;
};

}  // namespace

std::unique_ptr<Strategy> makeSettler(const Terrain& terrain, Dice dice, Seat /*seat*/) {
    return std::make_unique<Settler>(terrain, dice);
}

}  // namespace stowage::search
