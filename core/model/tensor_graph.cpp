#include "core/model/tensor_graph.h"

#include "core/model/shape.h"

#include <utility>

namespace stowage {

const Op* opAt(const TensorGraph& graph, Step step) {
    if (step < 0 || std::cmp_greater_equal(step, graph.ops.size())) return nullptr;
    return &graph.ops[static_cast<OpId>(step)];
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

}  // namespace stowage
