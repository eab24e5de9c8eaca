#pragma once

#include "core/model/document.h"

// Where loops and choices begin and end in the flat list of ops.
namespace stowage {

// The steps of an op and of all that it holds.
Lifetime spanOf(const Document& document, OpId op);
Lifetime spanOf(const Document& document, Scope scope);

const Region& regionOf(const Document& document, Scope scope);
std::vector<Scope> scopesOf(const Document& document, OpId op);

// The ops directly in a region, or at the top level.
std::vector<OpId> opsIn(const Document& document, std::optional<Scope> scope);

// For each op, the region that it stands in directly.
IdVector<OpId, std::optional<Scope>> enclosingScopes(const Document& document);

bool hasControlFlow(const Document& document);

// Whether any op reads or writes a tensor. The ops of a reopened plan are only names for its steps.
bool hasGraph(const Document& document);

// Calls `visit` with every tensor that a region names apart from its ops. It may change them if the region is mutable.
template <class AnyRegion, class Visit>
void forEachBoundaryTensor(AnyRegion& region, Visit visit) {
    for (auto& carry : region.carries) {
        visit(carry.from);
        visit(carry.to);
    }
    for (auto& tensor : region.condition) visit(tensor);
    for (auto& tensor : region.results) visit(tensor);
}

// The same for an op: its operands, and what its regions hand on.
template <class AnyOp, class Visit>
void forEachNamedTensor(AnyOp& op, Visit visit) {
    for (auto& tensor : op.inputs) visit(tensor);
    for (auto& tensor : op.outputs) visit(tensor);
    for (auto& region : op.regions) forEachBoundaryTensor(region, visit);
}

}  // namespace stowage
