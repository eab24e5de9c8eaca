#pragma once

#include "core/model/tensor_graph.h"

#include <span>

namespace stowage {

// Which ops write and read each tensor, in execution order and without repeats. Built in O(tensors + operands).
class Usage {
public:
    Usage() = default;
    explicit Usage(const TensorGraph& graph);

    std::span<const OpId> writers(TensorId tensor) const { return m_writers.of(tensor); }
    std::span<const OpId> readers(TensorId tensor) const { return m_readers.of(tensor); }

    // Returns the steps from the first op that uses the tensor to the last, if any op uses it.
    std::optional<Lifetime> span(TensorId tensor) const;

    // Returns the parts of `life` in which no op uses the tensor. A tensor that no op uses at all has none.
    std::vector<Lifetime> idleRanges(TensorId tensor, Lifetime life) const;

private:
    struct OpLists {
        std::vector<std::uint32_t> starts;
        std::vector<OpId> ops;

        std::span<const OpId> of(TensorId tensor) const;
    };

    static OpLists collect(const TensorGraph& graph, std::vector<TensorId> Op::* operands);

    OpLists m_writers;
    OpLists m_readers;
};

}  // namespace stowage
