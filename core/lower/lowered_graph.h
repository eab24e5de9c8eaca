#pragma once

#include "core/model/views.h"

#include <map>
#include <span>

namespace stowage {

// A document's graph as it is laid out in steps. It begins as a copy of the document's tensors and ops. Where there are
// loops or choices, lowering appends copies of tensors, and a planner that unrolls loops repeats their ops and gives
// each loop a region for each copy of its body. So the document's tensor ids hold here too, but its op ids may not.
struct LoweredGraph : TensorGraph {
    std::map<TensorId, TensorId> originalTensors;  // For each appended copy, the document's tensor.
    IdVector<OpId, OpId> originalOps;              // For each op, the document's. Empty unless loops were unrolled.
    // For each region of an unrolled graph, the tensor that holds each of its op's outputs when the region ends.
    std::map<Scope, std::vector<TensorId>> regionResults;

    bool isCopy(TensorId tensor) const { return originalTensors.contains(tensor); }
    TensorId originalOf(TensorId tensor) const { return isCopy(tensor) ? originalTensors.at(tensor) : tensor; }
    OpId originalOf(OpId op) const { return originalOps.empty() ? op : originalOps[op]; }
    std::span<const TensorId> resultsOf(Scope scope) const;

    // The copy is named "NAME [LABEL]". If it is to be a view, `alias` says where it lies.
    TensorId appendCopy(TensorId tensor, std::string_view label, std::optional<Alias> alias = {});
};

}  // namespace stowage
