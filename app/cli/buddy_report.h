#pragma once

#include "core/alloc/buddy/run.h"

#include <iosfwd>

namespace stowage {

// For each request, what it did and the space afterwards as a strip.
void writeBuddyReport(const BuddyRun& run, std::ostream& out);

}  // namespace stowage
