#pragma once

#include "core/plan/ccv/allocator.h"
#include "core/plan/ccv/folding.h"

#include <set>

namespace stowage::ccv {

// Where the buffers of a loop's or a choice's regions lie in the plan around it.
struct InnerBuffers {
    // The outer value that holds each buffer of each region. A buffer of shared values has none.
    std::vector<IdVector<ArenaId, std::optional<ValueId>>> holders;
    std::set<TensorId> rotating;  // Outputs that stay wherever the last iteration leaves them.
};

// A region, or the top level, planned as a graph of its own.
struct RegionPlan {
    Graph graph;
    Blocks blocks;
    FoldNotes notes;
    std::map<Node, InnerBuffers> innerBuffers;
    IdVector<ValueId, std::optional<RequestId>> requests;  // Empty and external blocks have none.
    Allocation allocation;

    std::optional<Placement> placementOf(ValueId value) const;
};

using RegionPlans = std::map<std::optional<Scope>, RegionPlan>;

// Plans every region, from the inside out, and then the top level.
Result<RegionPlans> planRegions(const DocumentInfo& info, const std::stop_token& stop);

}  // namespace stowage::ccv
