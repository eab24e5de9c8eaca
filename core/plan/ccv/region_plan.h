#pragma once

#include "core/plan/ccv/flow.h"
#include "core/plan/ccv/folding.h"

#include <set>

namespace stowage::ccv {

// Where the buffers of a loop's or a choice's regions lie in the plan around it.
struct Hosting {
    std::vector<IdVector<ArenaId, std::optional<ValueId>>> outerValues;  // For each region. Shared values need none.
    std::set<TensorId> rotating;  // Outputs that stay wherever the last iteration leaves them.
};

// A region, or the top level, planned as a graph of its own.
struct RegionPlan {
    Graph graph;
    Blocks blocks;
    FoldNotes notes;
    std::map<Node, Hosting> hostings;
    IdVector<ValueId, std::optional<ClaimId>> claims;  // By block. An empty or a bound one has none.
    Allocation allocation;

    std::optional<Placement> placementOf(ValueId value) const;
};

using RegionPlans = std::map<std::optional<Scope>, RegionPlan>;

// Plans every region, from the inside out, and then the top level.
Result<RegionPlans> planRegions(const Model& model, const std::stop_token& stop);

}  // namespace stowage::ccv
