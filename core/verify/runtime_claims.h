#pragma once

#include "core/verify/solution.h"

// The words in which the figures of a target are stated, so that each comes with its conditions wherever it is shown.
namespace stowage {

// Returns "100,720 B", "at least 100,720 B", "about 100,720 B" or "does not load". There must be a target.
std::string describeWholeArena(const Solution& solution);

// Returns "exact for TFLite Micro 90b983c", or else why the figures are a minimum or an estimate.
std::string describeExactness(const RuntimeNeeds& needs);

// Returns "13.2 KiB of bookkeeping and 9 KiB of per-channel data".
std::string describeTail(const TailBytes& tail);

// Returns one line for each cause for which the model will not load or run. Each names the first operator with it.
std::vector<std::string> describeRuntimeFailures(const RuntimeNeeds& needs);

// Returns the room that loading needs beyond the head and the tail. It is 0 where only alignment adds to them.
Bytes loadingRoomOf(const RuntimeNeeds& needs, Bytes head);

}  // namespace stowage
