#pragma once

#include "core/lower/problem.h"

namespace stowage {

// Which ops wait for which in every schedule that respects the data. One bit for each pair of ops.
class HappensBefore {
public:
    explicit HappensBefore(const Problem& problem);

    // The regions of one op count as running in turn. An op is neither before nor after those that it holds.
    bool holds(OpId earlier, OpId later) const;

private:
    void relate(const Problem& problem, const Aliases& aliases, std::optional<Scope> scope);

    IdVector<OpId, std::optional<Scope>> m_scopes;
    IdVector<OpId, OpId> m_kernels;                        // The first op of each op's kernel.
    IdVector<OpId, std::vector<std::uint64_t>> m_earlier;  // By kernel, among those of its own region.
};

// The items that could be live together with one in some schedule, in ascending order.
std::vector<ItemId> possiblyLiveWith(const Problem& problem, const HappensBefore& order, ItemId item);

}  // namespace stowage
