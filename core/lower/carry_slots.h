#pragma once

#include "core/model/views.h"

namespace stowage {

// A sequential runtime ends an iteration by copying each carried value over its target. Where the target's first value
// is needed again, or is not ours to overwrite, the loop gets a tensor of its own to work in: "x [carried]".
// The operands must have been captured. Returns whether any tensor was added.
bool addCarrySlots(Document& document, const Aliases& aliases);

// Appends a copy of a tensor that is named after it and the label. Of a view, `host` is where the copy lies.
TensorId appendCopy(Document& document, TensorId original, std::string_view label, std::optional<Alias> alias = {});

}  // namespace stowage
