#include "core/plan/search/pool_search.h"

#include "core/plan/search/excerpt.h"

namespace stowage::search {

PoolSearch::PoolSearch(const Packing& packing, const Offsets& start, Bytes bound, std::uint64_t seed)
    : m_packing(packing), m_offsets(start.size()), m_bound(bound), m_seed(seed) {
    for (std::vector<PieceId>& pieces : independentParts(packing))
        m_parts.push_back({.pieces = std::move(pieces), .height = maxBytes});
    offer(start);
}

void PoolSearch::setHeight(std::size_t part, Bytes height) {
    m_byHeight.erase({std::exchange(m_parts[part].height, height), part});
    m_byHeight.emplace(height, part);
}

void PoolSearch::offer(const Offsets& offsets) {
    for (std::size_t index = 0; index < m_parts.size(); ++index) {
        Part& part = m_parts[index];
        Bytes height = 0;
        for (const PieceId id : part.pieces) height = std::max(height, offsets[id] + m_packing.pieces[id].size);
        if (height >= part.height) continue;
        for (const PieceId id : part.pieces) m_offsets[id] = offsets[id];
        for (const PieceId id : part.best.ids()) part.best[id] = offsets[part.pieces[indexOf(id)]];
        setHeight(index, height);
    }
}

void PoolSearch::open(Part& part, bool toFit) {
    std::vector<Piece> pieces;
    pieces.reserve(part.pieces.size());
    for (const PieceId id : part.pieces) pieces.push_back(m_packing.pieces[id]);
    Excerpt excerpt = excerptOf(pieces);
    const std::vector<PieceId> unordered = std::exchange(part.pieces, {});
    for (const std::uint32_t position : excerpt.positions) {
        part.pieces.push_back(unordered[position]);
        part.best.append(m_offsets[unordered[position]]);
    }
    part.portfolio = std::make_unique<Portfolio>(std::move(excerpt.packing), m_seed, toFit);
}

Work PoolSearch::advance(std::optional<Bytes> enough, Work most, unsigned threads,
                         const std::function<bool()>& interrupted) {
    const Bytes goal = std::max(m_bound, enough.value_or(0));
    if (height() <= goal) return 0;
    const std::size_t index = m_byHeight.rbegin()->second;
    Part& part = m_parts[index];
    if (!part.portfolio) open(part, enough >= m_bound);
    auto [finding, work] = part.portfolio->advance({part.best, part.height, goal}, most, threads, interrupted);
    m_bound = std::max(m_bound, finding.bound);
    if (finding.offsets) {
        part.best = std::move(*finding.offsets);
        for (const PieceId id : part.best.ids()) m_offsets[part.pieces[indexOf(id)]] = part.best[id];
        setHeight(index, finding.height);
    }
    // A round that settles the matter is cut short at a point that depends on the threads, so its state must go.
    if (part.height <= std::max(goal, m_bound)) part = {.pieces = std::move(part.pieces), .height = part.height};
    return work;
}

}  // namespace stowage::search
