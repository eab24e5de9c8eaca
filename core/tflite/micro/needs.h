#pragma once

#include "core/model/document.h"

namespace stowage::micro {

// Works out what the runtime needs on the document's target, for its shapes and its order of ops. A saved document
// gives what it was saved with. Either is marked as an estimate if edits have made it doubtful. The document must have
// a target that findTarget knows, and pass validateOptions.
RuntimeNeeds needsOf(const Document& document);

}  // namespace stowage::micro
