#pragma once

#include "core/trace/simulation.h"

// A simulation in words.
namespace stowage {

// Returns the setting that is worth trying, or null. With a capacity on which the recorded run fails, that is one which
// gets through. Otherwise it is one that lowers the least capacity by at least 1%.
const SimulatedRun* recommendedRun(const Simulation& simulation);

// Returns what a setting surely saves of the least capacity. That is 0, or else at least 1%.
Bytes savingOf(const Simulation& simulation, const SimulatedRun& run);

// These return whole sentences: which setting would help, if any; and how far the figures can be trusted.
std::string describeVerdict(const Simulation& simulation);
std::string describeBasis(const Simulation& simulation);

// "As recorded", or the setting.
std::string titleOf(const Simulation& simulation, const SimulatedRun& run);
// "gets through", "may get past the failure", "fails". It is empty if there is no capacity.
std::string describeOutcome(const Simulation& simulation, const SimulatedRun& run);
// "1.74 GiB" or "1.74 GiB to 1.8 GiB".
std::string formatRange(ByteRange range);
// Returns the shell line that applies a setting.
std::string exportLineOf(const SimulatedRun& run);

}  // namespace stowage
