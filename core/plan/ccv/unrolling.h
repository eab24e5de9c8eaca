#pragma once

#include "core/plan/ccv/region_plan.h"

namespace stowage::ccv {

// Where a tensor or a workspace lies, and in which top-level block. An empty or external one has neither.
struct Location {
    std::optional<Placement> at;
    std::optional<RequestId> request;
};

// The nested plans as one timeline, in which each copy of a body has steps and tensors of its own.
struct Unrolled {
    LoweredGraph graph;
    std::map<Origin, Location> locations;  // Views have none.
    std::map<TensorId, Lifetime> lifetimes;
    std::map<TensorId, ReuseNote> notes;
};

Unrolled unroll(const DocumentInfo& info, const RegionPlans& plans);

// Turns the unrolled timeline into a problem, so that it is verified, drawn and exported like any other.
Result<Problem> restate(const Problem& original, const Unrolled& unrolled);

}  // namespace stowage::ccv
