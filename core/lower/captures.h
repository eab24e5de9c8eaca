#pragma once

#include "core/model/document.h"
#include "core/model/views.h"

namespace stowage {

// Checks loops and choices, and adds to their inputs and outputs the outer tensors that their regions read and write.
// Seen from outside, each is then an op like any other. A tensor that is declared in a region but has its value from
// the caller moves to the top level. Doing it twice changes nothing.
Status captureOperands(Document& document, const Aliases& aliases);

}  // namespace stowage
