// Compaction: turns the plan upside down and places the pieces again by first fit, from the new bottom up. Without pins
// or alignments that never makes the plan higher, and it makes it lower whenever the tallest stack loses a piece.
#include "core/plan/search/first_fit.h"
#include "core/plan/search/strategy.h"

namespace stowage::search {
namespace {

class Compaction : public Strategy {
public:
    Compaction(const Subproblem& subproblem, Rng rng) : m_packing(subproblem.packing), m_rng(rng) {}

    std::string_view name() const override { return "turning the plan over and compacting it"; }

    SearchResult advance(const Incumbent& incumbent, WorkBudget& budget) override {
        if (m_height > incumbent.height) {
            m_offsets = incumbent.best;
            m_height = incumbent.height;
        }
        SearchResult result;
        while (m_affordable && budget.allowsMore() && !result.isConclusive(incumbent)) {
            auto offsets = packFirstFit(m_packing, nextOrder(incumbent.goal), budget);
            m_affordable = offsets.has_value();
            if (!offsets) continue;
            const Bytes height = heightOf(m_packing, *offsets);
            if (height > m_height) continue;
            m_offsets = std::move(*offsets);
            m_height = height;
            result.offer(m_packing, incumbent, m_offsets);
        }
        return result;
    }

private:
    // Half the time the plan stays upright instead, and the pieces that end too high move to a random earlier place.
    std::vector<PieceId> nextOrder(Bytes goal) {
        const bool upright = m_rng.oneIn(2);
        const Bytes target = goal + m_rng.fractionOf(m_height - goal);
        const Bytes earlier = m_rng.fractionOf(m_height);
        return orderedBy(m_packing, [&](const Piece& piece) {
            const Bytes offset = m_offsets[idOf(m_packing, piece)];
            if (!upright) return -offset - piece.size;
            return offset + piece.size > target ? earlier : offset;
        });
    }

    const Packing& m_packing;
    Rng m_rng;
    Offsets m_offsets;
    Bytes m_height = maxBytes;
    bool m_affordable = true;  // It turns false once a pass of first fit has given up.
};

}  // namespace

std::unique_ptr<Strategy> makeCompaction(const Subproblem& subproblem, Rng rng, WorkerIndex /*index*/) {
    return std::make_unique<Compaction>(subproblem, rng);
}

}  // namespace stowage::search
