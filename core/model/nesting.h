#pragma once

#include "core/model/tensor_graph.h"

// Where loops and choices begin and end in the flat list of ops.
namespace stowage {

// The steps of an op and of all that it holds.
Lifetime spanOf(const TensorGraph& graph, OpId op);
Lifetime spanOf(const TensorGraph& graph, Scope scope);

const Region& regionOf(const TensorGraph& graph, Scope scope);
std::vector<Scope> scopesOf(const TensorGraph& graph, OpId op);

// The ops directly in a region, or at the top level.
std::vector<OpId> opsIn(const TensorGraph& graph, std::optional<Scope> scope);

// For each op, the region that it stands in directly.
IdVector<OpId, std::optional<Scope>> enclosingScopes(const TensorGraph& graph);

bool hasControlFlow(const TensorGraph& graph);

// Calls `visit` with every tensor that a region names apart from its ops. It may change them if the region is mutable.
template <class AnyRegion, class Visit>
void forEachBoundaryTensor(AnyRegion& region, Visit visit) {
    for (auto& carry : region.carries) {
        visit(carry.from);
        visit(carry.to);
    }
    for (auto& tensor : region.condition) visit(tensor);
}

// The same for an op: its operands, and what its regions hand on.
template <class AnyOp, class Visit>
void forEachNamedTensor(AnyOp& op, Visit visit) {
    for (auto& tensor : op.inputs) visit(tensor);
    for (auto& tensor : op.outputs) visit(tensor);
    for (auto& region : op.regions) forEachBoundaryTensor(region, visit);
}

}  // namespace stowage
