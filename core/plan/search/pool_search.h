#pragma once

#include "core/plan/search/portfolio.h"

#include <set>

namespace stowage::search {

// The best plan of one pool and its proved lower bound. The search always works on the partition that ends highest.
class PoolSearch {
public:
    // The packing must outlive the search.
    PoolSearch(const Packing& packing, const Offsets& start, Bytes bound, std::uint64_t seed);

    const Offsets& offsets() const { return m_offsets; }
    Bytes height() const { return m_byHeight.empty() ? 0 : m_byHeight.rbegin()->first; }
    Bytes bound() const { return m_bound; }
    // Names the strategy that last lowered a partition.
    std::string_view lastMethod() const { return m_lastMethod; }

    // Adopts another plan's offsets in each partition where that plan is lower.
    void offer(const Offsets& offsets);

    // Runs one round of the portfolio, unless the height is down to the bound or the capacity. Returns the work done.
    Work advance(std::optional<Bytes> capacity, Work workLimit, unsigned threads,
                 const std::function<bool()>& interrupted);

private:
    struct Partition {
        std::vector<PieceId> pieces;  // Once there is a portfolio, these are in the order of its packing.
        Bytes height = 0;
        Offsets best;  // The offsets by the portfolio's ids. It is empty while there is no portfolio.
        std::unique_ptr<Portfolio> portfolio;
    };

    void setHeight(std::size_t partition, Bytes height);
    void startPortfolio(Partition& partition, bool onlyFitMatters);

    const Packing& m_packing;
    Offsets m_offsets;
    Bytes m_bound;
    std::uint64_t m_seed;
    std::string_view m_lastMethod;
    std::vector<Partition> m_partitions;
    std::set<std::pair<Bytes, std::size_t>> m_byHeight;  // Each partition's height and index.
};

}  // namespace stowage::search
