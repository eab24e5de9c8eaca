#pragma once

#include "core/io/executorch/blocks.h"

namespace stowage::executorch {

// A method as a document, with what is needed to carry a plan of that document back into the method.
struct Translation {
    ImportedDocument import;
    MethodBlocks found;
    SharedState shared;
    IdVector<StoredId, std::optional<TensorId>> tensorOf;  // Empty and unused tensors are not in the document.
    std::vector<PoolId> poolOfArena;
};

Translation translate(const Program& program, const Method& method);

}  // namespace stowage::executorch
