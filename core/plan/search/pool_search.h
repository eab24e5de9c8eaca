#pragma once

#include "core/plan/search/portfolio.h"

#include <set>

namespace stowage::search {

// The best plan of one pool and its proved bound. It always works on the independent part that ends highest.
class PoolSearch {
public:
    // The packing must outlive it.
    PoolSearch(const Packing& packing, const Offsets& start, Bytes bound, std::uint64_t seed);

    const Offsets& offsets() const { return m_offsets; }
    Bytes height() const { return m_byHeight.empty() ? 0 : m_byHeight.rbegin()->first; }
    Bytes bound() const { return m_bound; }

    // Takes the parts of another plan that are lower.
    void offer(const Offsets& offsets);

    // One round, if the height is above both the bound and what is `enough`. Returns the work done.
    Work advance(std::optional<Bytes> enough, Work most, unsigned threads, const std::function<bool()>& interrupted);

private:
    struct Part {
        std::vector<PieceId> pieces;  // Once it has a portfolio, in the order of that one's packing.
        Bytes height = 0;
        Offsets best;
        std::unique_ptr<Portfolio> portfolio;
    };

    void setHeight(std::size_t part, Bytes height);
    void open(Part& part, bool toFit);

    const Packing& m_packing;
    Offsets m_offsets;
    Bytes m_bound;
    std::uint64_t m_seed;
    std::vector<Part> m_parts;
    std::set<std::pair<Bytes, std::size_t>> m_byHeight;
};

}  // namespace stowage::search
