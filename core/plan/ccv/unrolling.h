#pragma once

#include "core/plan/ccv/region_plan.h"

namespace stowage::ccv {

// Where a tensor or a workspace lies, and which block of the top level it lies in. Neither, if it is empty or bound.
struct Spot {
    std::optional<Placement> at;
    std::optional<ClaimId> claim;
};

// The nested plans as one timeline, in which each copy of a body has steps and tensors of its own.
struct Unrolled {
    LoweredGraph graph;
    std::map<Origin, Spot> spots;  // Of all but views.
    std::map<TensorId, Lifetime> lives;
    std::map<TensorId, ReuseNote> notes;
};

Unrolled unroll(const Model& model, const RegionPlans& plans);

}  // namespace stowage::ccv
