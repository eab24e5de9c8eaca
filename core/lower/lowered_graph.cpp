#include "core/lower/lowered_graph.h"

namespace stowage {

std::span<const TensorId> LoweredGraph::resultsOf(Scope scope) const {
    const auto results = regionResults.find(scope);
    if (results == regionResults.end()) return {};
    return results->second;
}

TensorId LoweredGraph::appendCopy(TensorId tensor, std::string_view label, std::optional<Alias> alias) {
    const Tensor& original = tensors[tensor];
    TensorDetails details = *original.details;
    details.viewOf = alias ? std::optional(alias->owner) : std::nullopt;
    details.viewOffset = alias ? alias->offset : 0;
    const TensorId copy = tensors.append({.name = fmt::format("{} [{}]", original.name, label),
                                          .size = original.size,
                                          .alignment = original.alignment,
                                          .pool = original.pool,
                                          .details = std::move(details)});
    originalTensors.emplace(copy, originalOf(tensor));
    return copy;
}

}  // namespace stowage
