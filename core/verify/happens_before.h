#pragma once

#include "core/lower/problem.h"

namespace stowage {

// The happens-before relation: which ops finish before which in every schedule that respects the data dependencies. It
// takes one bit for each pair of ops.
class HappensBefore {
public:
    explicit HappensBefore(const Problem& problem);

    // The regions of one op count as running in turn. An op is neither before nor after the ops inside it.
    bool holds(OpId earlier, OpId later) const;

private:
    void relate(const Problem& problem, const Aliases& aliases, std::optional<Scope> scope);

    IdVector<OpId, std::optional<Scope>> m_scopes;
    IdVector<OpId, OpId> m_kernels;                        // The first op of each op's kernel.
    IdVector<OpId, std::vector<std::uint64_t>> m_earlier;  // For each kernel, the earlier ones of its region.
};

// Returns the items that some schedule makes live together with the given one, in ascending order.
std::vector<ItemId> possiblyLiveWith(const Problem& problem, const HappensBefore& order, ItemId item);

}  // namespace stowage
