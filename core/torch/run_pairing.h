#pragma once

#include "core/model/document.h"

namespace stowage {

// Matches the blocks of two runs of one program, and returns a trace whose sizes follow a dimension. `pair` has the
// values for `first` and `second`, and the dimension is bound to the first. Fails, and says where, if the runs differ
// in more than their sizes. A run that ran out of memory need only match as far as it got.
Result<Document> pairRuns(const Document& first, const Document& second, RunPair pair);

}  // namespace stowage
