#pragma once

#include "core/plan/packing.h"

namespace stowage {

// Packs as a run-time allocator would: in order of time, each piece into the tightest free range, all above the
// highest pin. Seldom tight, but O(n log n) however many pieces are live, so there is always a plan to start from.
Offsets packBySweep(const Packing& packing);

}  // namespace stowage
