#pragma once

#include "core/alloc/buddy/run.h"

// Sentences that explain the events of a buddy run, with its actual addresses and sizes.
namespace stowage {

// Says what has just happened at this state's position. The arithmetic is the XOR that finds a buddy, in binary.
StepDescription describeStep(const BuddyRun& run, const BuddyState& state);

// Says why a request cannot be served in this state.
std::string whyFull(const BuddyConfig& config, const BuddyState& state, Bytes size);

}  // namespace stowage
