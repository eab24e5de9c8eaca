#pragma once

#include "core/lower/storage.h"

namespace stowage {

// Moves results into the bytes of their ops' inputs, as far as the reuse level allows, and notes the reasons in the
// problem. Required in-place ops go first, then views, then the other in-place ops. Nearly linear.
Status shareBytes(Problem& problem, Storage& storage, RecordedOffsets recorded);

}  // namespace stowage
