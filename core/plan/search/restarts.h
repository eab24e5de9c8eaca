#pragma once

#include "core/plan/search/exact.h"

namespace stowage::search {

// The exact search, run again and again with new priorities: its running times have a heavy tail, and many short runs
// cut it off. Their lengths follow Luby's sequence, so sooner or later one is long enough for a proof.
class Restarts {
public:
    explicit Restarts(const Packing& packing);

    // With a guide, it tries first to stack the pieces in that plan's order, or in the reverse.
    ExactSearch::Verdict attempt(Bytes capacity, const Offsets* guide, Dice& dice, Meter& meter);

    void startOver() { m_round = m_length = 1; }
    const Offsets& offsets() const { return m_search.offsets(); }

private:
    void rankByShape(Dice& dice);
    void rankByGuide(const Offsets& guide, Bytes capacity, Dice& dice);

    const Packing& m_packing;
    ExactSearch m_search;
    std::vector<PieceId> m_free;
    std::vector<double> m_priorities;
    std::int64_t m_round = 1;  // Knuth's pair for Luby's sequence.
    std::int64_t m_length = 1;
};

// Whether a packing is small enough for it.
bool suitsExactSearch(const Packing& packing);

}  // namespace stowage::search
