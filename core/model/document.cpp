#include "core/model/document.h"

#include "core/model/shape.h"

namespace stowage {

bool equalButForPlanner(const Document& one, Document other) {
    other.options.planner = one.options.planner;
    return one == other;
}

const Op* opAt(const Document& document, Step step) {
    if (step < 0 || std::cmp_greater_equal(step, document.ops.size())) return nullptr;
    return &document.ops[static_cast<OpId>(step)];
}

const std::string& labelOf(const Op& op) {
    return op.type.empty() ? op.name : op.type;
}

std::string workspaceName(const Op& op) {
    return op.name + ":workspace";
}

std::optional<Bytes> sizeOf(const Tensor& tensor) {
    return tensor.size ? tensor.size : sizeFromShape(*tensor.details);
}

std::optional<PoolId> findPool(const Document& document, std::string_view name) {
    const auto found = std::ranges::find(document.pools, name);
    if (found == document.pools.end()) return std::nullopt;
    return static_cast<PoolId>(found - document.pools.begin());
}

PoolId findOrAddPool(Document& document, std::string_view name) {
    const auto pool = findPool(document, name);
    return pool ? *pool : document.pools.append(std::string(name));
}

}  // namespace stowage
