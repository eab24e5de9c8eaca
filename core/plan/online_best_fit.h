#pragma once

#include "core/plan/packing.h"

namespace stowage {

// Online best fit, as a run-time allocator would pack: in order of time, each piece goes into the tightest free range
// above the highest pin. The plan is seldom tight, but it takes O(n log n) time however many pieces are live at once,
// so a search always has a plan to start from.
Offsets packOnlineBestFit(const Packing& packing);

}  // namespace stowage
