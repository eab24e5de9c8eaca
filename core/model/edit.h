#pragma once

#include "core/model/document.h"

namespace stowage {

// A change to a document, holding only what differs. Its parts are applied in the order in which they stand here,
// so every id in it counts the inserted tensors and also the removed ones.
struct Edit {
    std::vector<std::pair<TensorId, Tensor>> inserted;  // By ascending id.
    std::vector<std::pair<TensorId, Tensor>> replaced;
    std::vector<std::pair<OpId, Op>> replacedOps;
    std::optional<Options> options;
    std::optional<OpOrder> order;
    std::optional<IdVector<PoolId, std::string>> pools;
    std::vector<TensorId> removed;  // Ascending. Nothing that stays may refer to them.
};

// Returns the edit that undoes it. O(size of the edit), or O(n) if tensors are renumbered.
Edit applyEdit(Document& document, Edit edit);

// The same edit, but a trace's blocks remember the size and the steps that it changes, and so count as what-ifs.
Edit withRecordedExtents(const Document& document, Edit edit);

// Also takes the tensors out of the ops that name them, and gives their views bytes of their own.
Edit removalOf(const Document& document, std::vector<TensorId> tensors);

// Renames those whose names are taken.
Edit additionOf(const Document& document, const std::vector<Tensor>& tensors);

}  // namespace stowage
