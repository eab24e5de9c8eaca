#pragma once

#include "core/verify/solution.h"

// What a reader of any plan for a problem must be told.
namespace stowage {

// Returns text such as "57 constants (213.9 KiB) and 2 state tensors (40 B)". It is empty if nothing is left out.
std::string describeLeftOut(const Problem& problem);

// Names the tensors of unknown size. Empty if there are none.
std::string describeUnknownSizes(const Problem& problem);

std::vector<std::string> whatIfNames(const Problem& problem);
// Names the tensors that are shorter or smaller than the graph needs. Empty if there are none.
std::string describeWhatIfs(const Problem& problem);

// Returns the descriptions of unknown sizes, of what-ifs, and of what a target refuses or makes uncertain.
std::vector<std::string> caveatsOf(const Problem& problem);

// Names the tensors whose offset is not a multiple of the size of their elements. Empty if there are none.
std::string describeMisaligned(const Solution& solution);

// Returns "runs at 4 and 8", and adds a remark if one of them ended early.
std::string describeRuns(const RunPair& pair);
// Says which run a prediction is of, and that it is an estimate. The text is empty for any other problem.
std::string describePrediction(const Problem& problem);
// "an estimate, since XLA cannot be given a plan". It is empty for the recorded plan, and if a new plan is exact.
std::string describeReplanning(const Solution& solution);
// Returns whichever of the two above applies.
std::string describePrediction(const Solution& solution);

// Says what a real run needs besides the live blocks that a prediction counts.
std::string describeAllocatorOverhead(const Document& document);

}  // namespace stowage
