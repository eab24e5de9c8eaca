#include "core/plan/search/pool_search.h"

#include "core/plan/search/sub_packing.h"

namespace stowage::search {

PoolSearch::PoolSearch(const Packing& packing, const Offsets& start, Bytes bound, std::uint64_t seed)
    : m_packing(packing), m_offsets(start.size()), m_bound(bound), m_seed(seed) {
    for (std::vector<PieceId>& pieces : partitionsOf(packing))
        m_partitions.push_back({.pieces = std::move(pieces), .height = maxBytes});
    offer(start);
}

void PoolSearch::setHeight(std::size_t partition, Bytes height) {
    m_byHeight.erase({m_partitions[partition].height, partition});
    m_partitions[partition].height = height;
    m_byHeight.emplace(height, partition);
}

void PoolSearch::offer(const Offsets& offsets) {
    for (std::size_t index = 0; index < m_partitions.size(); ++index) {
        Partition& partition = m_partitions[index];
        Bytes height = 0;
        for (const PieceId id : partition.pieces) height = std::max(height, offsets[id] + m_packing.pieces[id].size);
        if (height >= partition.height) continue;
        for (const PieceId id : partition.pieces) m_offsets[id] = offsets[id];
        for (const PieceId id : partition.best.ids()) partition.best[id] = offsets[partition.pieces[indexOf(id)]];
        setHeight(index, height);
    }
}

void PoolSearch::startPortfolio(Partition& partition, bool onlyFitMatters) {
    std::vector<Piece> pieces;
    pieces.reserve(partition.pieces.size());
    for (const PieceId id : partition.pieces) pieces.push_back(m_packing.pieces[id]);
    SubPacking subPacking = makeSubPacking(pieces);
    const std::vector<PieceId> unordered = std::exchange(partition.pieces, {});
    for (const std::uint32_t position : subPacking.positions) {
        partition.pieces.push_back(unordered[position]);
        partition.best.append(m_offsets[unordered[position]]);
    }
    partition.portfolio = std::make_unique<Portfolio>(std::move(subPacking.packing), m_seed, onlyFitMatters);
}

Work PoolSearch::advance(std::optional<Bytes> capacity, Work workLimit, unsigned threads,
                         const std::function<bool()>& interrupted) {
    const Bytes goal = std::max(m_bound, capacity.value_or(0));
    if (height() <= goal) return 0;
    const std::size_t index = m_byHeight.rbegin()->second;
    Partition& partition = m_partitions[index];
    if (!partition.portfolio) startPortfolio(partition, capacity >= m_bound);
    auto [result, work, method] = partition.portfolio->advance(
        {partition.best, partition.height, goal, capacity >= m_bound}, workLimit, threads, interrupted);
    m_bound = std::max(m_bound, result.bound);
    if (result.offsets) {
        m_lastMethod = method;
        partition.best = std::move(*result.offsets);
        for (const PieceId id : partition.best.ids()) m_offsets[partition.pieces[indexOf(id)]] = partition.best[id];
        setHeight(index, result.height);
    }
    // A conclusive round is cut short at a point that depends on the threads, so the portfolio must not be used again.
    if (partition.height <= std::max(goal, m_bound))
        partition = {.pieces = std::move(partition.pieces), .height = partition.height};
    return work;
}

}  // namespace stowage::search
