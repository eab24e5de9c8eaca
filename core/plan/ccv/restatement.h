#pragma once

#include "core/plan/ccv/unrolling.h"

namespace stowage::ccv {

// The unrolled timeline as a problem, so that it is verified, drawn and exported like any other.
Result<Problem> restate(const Problem& original, const Unrolled& unrolled);

}  // namespace stowage::ccv
