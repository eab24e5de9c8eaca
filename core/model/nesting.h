#pragma once

#include "core/model/tensor_graph.h"

// Where loops and choices begin and end in the flat list of ops.
namespace stowage {

// Returns the step of an op together with the steps of all its regions.
Lifetime spanOf(const TensorGraph& graph, OpId op);
Lifetime spanOf(const TensorGraph& graph, Scope scope);

const Region& regionOf(const TensorGraph& graph, Scope scope);
std::vector<Scope> scopesOf(const TensorGraph& graph, OpId op);

// Returns the ops of a region, or of the top level, without those of nested regions.
std::vector<OpId> opsIn(const TensorGraph& graph, std::optional<Scope> scope);

// Returns the innermost region that contains each op.
IdVector<OpId, std::optional<Scope>> enclosingScopes(const TensorGraph& graph);

bool hasControlFlow(const TensorGraph& graph);

// Visits the tensors of a region's carries and condition. If the region is mutable, `visit` may change them.
template <class AnyRegion, class Visit>
void forEachBoundaryTensor(AnyRegion& region, Visit visit) {
    for (auto& carry : region.carries) {
        visit(carry.from);
        visit(carry.to);
    }
    for (auto& tensor : region.condition) visit(tensor);
}

// Visits an op's inputs and outputs, and the tensors of its regions' carries and conditions.
template <class AnyOp, class Visit>
void forEachNamedTensor(AnyOp& op, Visit visit) {
    for (auto& tensor : op.inputs) visit(tensor);
    for (auto& tensor : op.outputs) visit(tensor);
    for (auto& region : op.regions) forEachBoundaryTensor(region, visit);
}

}  // namespace stowage
