#pragma once

#include "core/io/xla/assignment.h"
#include "core/io/xla/hlo_metadata.h"

namespace stowage::xla {

// Makes a pool of each kind of allocation, and lays the allocations of one kind side by side. The recorded plan's total
// is then XLA's own.
ImportedDocument documentOf(const Assignment& assignment, const HloMetadata& metadata);

}  // namespace stowage::xla
