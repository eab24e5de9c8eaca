#pragma once

#include "core/model/tensor_graph.h"

namespace stowage {

// Where a tensor's bytes lie: at `offset` inside `owner`, which is the tensor itself unless it is a view.
struct Alias {
    TensorId owner{};
    Bytes offset = 0;

    bool operator==(const Alias&) const = default;
};

using Aliases = IdVector<TensorId, Alias>;

// Follows views of views to their owners, in O(n). Fails on a cycle and on a view that leaves its base.
Result<Aliases> resolveViews(const TensorGraph& graph);

}  // namespace stowage
