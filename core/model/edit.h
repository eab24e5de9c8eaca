#pragma once

#include "core/model/document.h"

namespace stowage {

// A change to a document, holding only what differs. The fields are applied from top to bottom, so every id refers to
// the list of tensors after the insertions and before the removals. An edit with a graph has no other tensors or ops.
struct Edit {
    std::optional<TensorGraph> graph;  // Replaces all tensors and ops, as adding or removing an op has to.
    std::vector<std::pair<TensorId, Tensor>> inserted;  // By ascending id.
    std::vector<std::pair<TensorId, Tensor>> replaced;
    std::vector<std::pair<OpId, Op>> replacedOps;
    std::optional<Options> options;
    std::optional<OpOrder> order;
    std::optional<IdVector<PoolId, std::string>> pools;
    std::vector<TensorId> removed;  // The ids ascend. Nothing that stays may refer to them.
};

// Returns the edit that undoes it. O(size of the edit), or O(n) if tensors are renumbered.
Edit applyEdit(Document& document, Edit edit);

// Extends an edit of a trace, so that each changed block remembers its recorded size and steps. A block that is then
// smaller or shorter than recorded counts as a what-if.
Edit withRecordedExtents(const Document& document, Edit edit);

// The edit also removes the tensors from the ops that use them, and turns their views into ordinary tensors.
Edit removalOf(const Document& document, std::vector<TensorId> tensors);

// The edit appends the tensors, and adds a number to any name that is taken.
Edit additionOf(const Document& document, const std::vector<Tensor>& tensors);

}  // namespace stowage
