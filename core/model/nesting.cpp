#include "core/model/nesting.h"

namespace stowage {

Lifetime spanOf(const Document& document, OpId op) {
    const std::vector<Region>& regions = document.ops[op].regions;
    return {stepOf(op), regions.empty() ? stepOf(op) : regions.back().steps.last};
}

Lifetime spanOf(const Document& document, Scope scope) {
    return regionOf(document, scope).steps;
}

const Region& regionOf(const Document& document, Scope scope) {
    return document.ops[scope.op].regions[scope.region];
}

std::vector<Scope> scopesOf(const Document& document, OpId op) {
    std::vector<Scope> scopes(document.ops[op].regions.size());
    for (std::uint32_t region = 0; region < scopes.size(); ++region) scopes[region] = {op, region};
    return scopes;
}

std::vector<OpId> opsIn(const Document& document, std::optional<Scope> scope) {
    const Lifetime steps = scope ? spanOf(document, *scope) : Lifetime{0, static_cast<Step>(document.ops.size()) - 1};
    std::vector<OpId> ops;
    for (Step step = steps.first; step <= steps.last; step = spanOf(document, ops.back()).last + 1)
        ops.push_back(static_cast<OpId>(step));
    return ops;
}

IdVector<OpId, std::optional<Scope>> enclosingScopes(const Document& document) {
    IdVector<OpId, std::optional<Scope>> scopes(document.ops.size());
    for (const OpId op : document.ops.ids()) {
        for (const Scope scope : scopesOf(document, op)) {
            for (const OpId inner : opsIn(document, scope)) scopes[inner] = scope;
        }
    }
    return scopes;
}

bool hasControlFlow(const Document& document) {
    return document.ops.any([](const Op& op) { return !op.regions.empty(); });
}

bool hasGraph(const Document& document) {
    return document.ops.any([](const Op& op) { return !op.inputs.empty() || !op.outputs.empty(); });
}

}  // namespace stowage
