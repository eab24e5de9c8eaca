#pragma once

#include "core/alloc/buddy/run.h"

#include <iosfwd>

namespace stowage {

// Writes the state after each request. The run must have no mistakes.
void writeBuddyStepsJson(const BuddyRun& run, std::ostream& out);

}  // namespace stowage
