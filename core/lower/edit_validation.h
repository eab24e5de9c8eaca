#pragma once

#include "core/model/edit.h"

namespace stowage {

// Checks that a document is still valid after the edit that `undo` would take back. In a large document it looks only
// at what changed, and leaves the rare faults that involve other tensors to buildProblem.
Status validateAfterEdit(const Document& document, const Edit& undo);

}  // namespace stowage
