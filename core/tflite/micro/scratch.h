#pragma once

#include "core/model/edit.h"

// With a target, each scratch request of a kernel is a tensor of the document, and a further output of its op. The
// scratch comes after all other tensors, as it does in the runtime's planner.
namespace stowage::micro {

// Returns the edit that replaces the document's scratch with that of `needs`.
Edit scratchEditFor(const Document& document, const RuntimeNeeds& needs);

// Returns whether the document has all the scratch that the kernels request, in the sizes that they request.
bool hasAllScratch(const Document& document, const RuntimeNeeds& needs);

}  // namespace stowage::micro
