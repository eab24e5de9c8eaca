#include "core/plan/ccv/interference.h"

#include <bit>

namespace stowage::ccv {

Interference::Interference(const IdVector<ClaimId, Claim>& claims, const Order& order, const std::stop_token& stop)
    : m_rows(claims.size(), std::vector<std::uint64_t>(claims.size() / wordBits + 1)), m_rivals(claims.size()) {
    IdVector<ClaimId, PoolId> pools;
    for (const Claim& claim : claims) {
        m_spans.append({std::ranges::min(claim.touches.heads), std::ranges::max(claim.touches.tails)});
        pools.append(claim.pool);
    }
    for (const ClaimId later : claims.ids()) {
        if (stop.stop_requested()) return;
        for (const ClaimId earlier : claims.ids()) {
            const bool comesFirst = std::pair(m_spans[earlier].first, earlier) < std::pair(m_spans[later].first, later);
            if (!comesFirst || pools[earlier] != pools[later]) continue;
            const bool apart = m_spans[earlier].last < m_spans[later].first &&
                               (order.isChain() || hop(order, claims[earlier].touches, claims[later].touches) > 0);
            if (apart) continue;
            add(later, earlier);
            add(earlier, later);
        }
    }
}

void Interference::add(ClaimId block, ClaimId other) {
    m_rows[block][indexOf(other) / wordBits] |= std::uint64_t{1} << indexOf(other) % wordBits;
    ++m_rivals[block];
}

void Interference::withdraw(ClaimId block) {
    for (std::size_t index = 0; index < m_rows[block].size(); ++index) {
        for (std::uint64_t word = m_rows[block][index]; word != 0; word &= word - 1)
            --m_rivals[static_cast<ClaimId>(index * wordBits + std::countr_zero(word))];
    }
}

}  // namespace stowage::ccv
