#pragma once

#include "core/alloc/buddy/run.h"

#include <iosfwd>

namespace stowage {

// Prints the events of each request, and a picture of the space after it. Every free must be of a served allocation.
void writeBuddyReport(const BuddyRun& run, std::ostream& out);

}  // namespace stowage
