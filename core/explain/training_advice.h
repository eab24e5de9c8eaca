#pragma once

#include "core/explain/advice.h"

namespace stowage {

// Tries checkpointing each kind of module, and every other fix whose cause the run shows. Each is measured by the peak
// of the live memory, since PyTorch follows no plan. The result has only `fixes` and `ruledOut`.
Advice trainingAdviceFor(const Problem& problem, const std::stop_token& stop);

// If more than 2% of the peak has no category, says how to record the run so that it has. Otherwise the text is empty.
std::string describeUncategorised(const Problem& problem);

}  // namespace stowage
