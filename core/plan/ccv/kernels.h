#pragma once

#include "core/plan/ccv/model.h"
#include "core/plan/ccv/order.h"

namespace stowage::ccv {

// What a schedule moves as a whole: an op with all that it holds, or a fused group.
struct Kernel {
    std::vector<OpId> ops;
    std::vector<TensorId> reads;
    std::vector<TensorId> writes;
};

// Those that stand directly in a region, or at the top level.
std::vector<Kernel> kernelsIn(const Model& model, std::optional<Scope> scope);

// A kernel waits for the earlier ones that write the bytes it names, and for those that read the bytes it writes.
std::vector<std::vector<Node>> predecessorsOf(const Model& model, std::span<const Kernel> kernels);

}  // namespace stowage::ccv
