#pragma once

#include "core/alloc/buddy/run.h"

// A buddy run in words, with the real numbers.
namespace stowage {

struct StepDescription {
    std::string sentence;
    std::string arithmetic;  // The XOR that finds the buddy, in binary, where there is one.
};

// What has just happened at this state's position.
StepDescription describeStep(const BuddyRun& run, const BuddyState& state);

// In units, for a list: "split 8 → 4 + 4".
std::string summarise(const BuddyRun& run, const BuddyRun::Moment& moment);

// Why a request cannot be served in this state.
std::string whyFull(const BuddyConfig& config, const BuddyState& state, Bytes size);

}  // namespace stowage
