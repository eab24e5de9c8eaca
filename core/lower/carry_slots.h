#pragma once

#include "core/lower/lowered_graph.h"
#include "core/model/options.h"

namespace stowage {

// A sequential runtime ends an iteration by copying each carried value over its target. If the target's first value is
// needed again, or belongs to the caller, this gives the loop a copy to overwrite instead, "x [carried]".
// captureOperands must have run. Returns whether any tensor was added.
bool addCarrySlots(LoweredGraph& graph, const Aliases& aliases, IoMode io);

}  // namespace stowage
