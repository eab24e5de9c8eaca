#pragma once

#include "core/lower/lowered_graph.h"
#include "core/model/options.h"

namespace stowage {

// A sequential runtime ends an iteration by copying each carried value over its target. Where the target's first value
// is needed again, or is not ours to overwrite, this gives the loop a tensor of its own to work in, "x [carried]".
// captureOperands must have run. Returns whether any tensor was added.
bool addCarrySlots(LoweredGraph& graph, const Aliases& aliases, IoMode io);

}  // namespace stowage
