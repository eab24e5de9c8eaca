#pragma once

#include "core/plan/search/exact_search.h"

namespace stowage::search {

// The exact search with randomised restarts. Its running times have a heavy tail, which many short runs with different
// priorities cut off. The node limits follow Luby's sequence, so sooner or later a run is long enough for a proof.
class RestartingSearch {
public:
    explicit RestartingSearch(const Packing& packing);

    // Makes one run. Given a guide, the search first tries to stack the pieces in that plan's order, or in the reverse.
    ExactSearch::Feasibility attempt(Bytes capacity, const Offsets* guide, Rng& rng, WorkBudget& budget);

    void resetNodeLimit() { m_round = m_length = 1; }
    const Offsets& offsets() const { return m_search.offsets(); }

private:
    std::int64_t nextLubyTerm();
    void rankByShape(Rng& rng);
    void rankByGuide(const Offsets& guide, Bytes capacity, Rng& rng);

    const Packing& m_packing;
    ExactSearch m_search;
    std::vector<PieceId> m_movable;
    std::vector<double> m_priorities;
    std::int64_t m_round = 1;  // This and m_length are Knuth's "reluctant doubling" pair.
    std::int64_t m_length = 1;
};

// Whether a packing is small enough for the exact search.
bool suitsExactSearch(const Packing& packing);

}  // namespace stowage::search
