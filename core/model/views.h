#pragma once

#include "core/model/document.h"

namespace stowage {

// Where a tensor's bytes lie: at `offset` inside `owner`, which is the tensor itself unless it is a view.
struct Host {
    TensorId owner{};
    Bytes offset = 0;

    bool operator==(const Host&) const = default;
};

using Hosts = IdVector<TensorId, Host>;

// Follows views of views to their owners, in O(n). Fails on a cycle and on a view that leaves its base.
Result<Hosts> resolveViews(const Document& document);

}  // namespace stowage
