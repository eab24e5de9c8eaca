#include "core/model/nesting.h"

namespace stowage {

Lifetime spanOf(const TensorGraph& graph, OpId op) {
    const std::vector<Region>& regions = graph.ops[op].regions;
    return {stepOf(op), regions.empty() ? stepOf(op) : regions.back().steps.last};
}

Lifetime spanOf(const TensorGraph& graph, Scope scope) {
    return regionOf(graph, scope).steps;
}

const Region& regionOf(const TensorGraph& graph, Scope scope) {
    return graph.ops[scope.op].regions[scope.region];
}

std::vector<Scope> scopesOf(const TensorGraph& graph, OpId op) {
    std::vector<Scope> scopes(graph.ops[op].regions.size());
    for (std::uint32_t region = 0; region < scopes.size(); ++region) scopes[region] = {op, region};
    return scopes;
}

std::vector<OpId> opsIn(const TensorGraph& graph, std::optional<Scope> scope) {
    const Lifetime steps = scope ? spanOf(graph, *scope) : Lifetime{0, static_cast<Step>(graph.ops.size()) - 1};
    std::vector<OpId> ops;
    for (Step step = steps.first; step <= steps.last; step = spanOf(graph, ops.back()).last + 1)
        ops.push_back(static_cast<OpId>(step));
    return ops;
}

IdVector<OpId, std::optional<Scope>> enclosingScopes(const TensorGraph& graph) {
    IdVector<OpId, std::optional<Scope>> scopes(graph.ops.size());
    for (const OpId op : graph.ops.ids()) {
        for (const Scope scope : scopesOf(graph, op)) {
            for (const OpId inner : opsIn(graph, scope)) scopes[inner] = scope;
        }
    }
    return scopes;
}

bool hasControlFlow(const TensorGraph& graph) {
    return graph.ops.any([](const Op& op) { return !op.regions.empty(); });
}

}  // namespace stowage
