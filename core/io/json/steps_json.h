#pragma once

#include "core/alloc/buddy/run.h"

#include <iosfwd>

namespace stowage {

// These write what each request has led to, for `stowage allocate` and `stowage buddy`. The second needs a run in
// which every free is of a served allocation.
void writeStepsJson(std::span<const RunPtr> runs, std::ostream& out);
void writeBuddyStepsJson(const BuddyRun& run, std::ostream& out);

}  // namespace stowage
