#pragma once

#include "core/plan/ccv/flow.h"

namespace stowage::ccv {

// Which blocks of one pool could be live together, as one bit for each pair. The others are ordered.
class Interference {
public:
    // Left incomplete if it is asked to stop.
    Interference(const IdVector<ClaimId, Claim>& claims, const Order& order, const std::stop_token& stop);

    // For blocks of one pool. Many questions about one `block` are quick.
    bool precedes(ClaimId block, ClaimId other) const {
        return m_spans[block].last < m_spans[other].first && !interferes(block, other);
    }
    bool follows(ClaimId block, ClaimId other) const {
        return m_spans[other].last < m_spans[block].first && !interferes(block, other);
    }

    // The blocks that it interferes with and that have not been withdrawn.
    std::size_t rivalsOf(ClaimId block) const { return m_rivals[block]; }
    void withdraw(ClaimId block);

private:
    static constexpr std::size_t wordBits = 64;

    bool interferes(ClaimId block, ClaimId other) const {
        return (m_rows[block][indexOf(other) / wordBits] >> indexOf(other) % wordBits & 1U) != 0;
    }
    void add(ClaimId block, ClaimId other);

    IdVector<ClaimId, Lifetime> m_spans;  // In the listed order, which is one of the schedules.
    IdVector<ClaimId, std::vector<std::uint64_t>> m_rows;
    IdVector<ClaimId, std::size_t> m_rivals;
};

}  // namespace stowage::ccv
