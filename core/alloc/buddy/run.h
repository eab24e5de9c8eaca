#pragma once

#include "core/alloc/run.h"

namespace stowage {

// A script carried out by a buddy space, whose configuration must be valid.
class BuddyRun final : public ScriptRun {
public:
    explicit BuddyRun(Script toRun, const std::stop_token& stop = {});

    const BuddyConfig& config() const { return script().config.buddy; }

    std::string summarise(const Moment& moment) const override;
    StepDescription describeStep(const HeapState& state) const override;
    std::string whyFull(const HeapState& state, const ScriptRequest& request) const override;
};

// The space at one position, with an index for drawing it.
struct BuddyState : HeapState {
    BuddyState(const BuddyRun& run, std::size_t at) : BuddyState(run, run.stateAt(at)) {}
    BuddyState(const BuddyRun& run, HeapState state);

    const HeapBlock& blockAt(Units address) const;
    Units takenBelow(Units address) const;

    std::vector<Units> takenBefore;  // The taken units below each block.
    int percentFree = 0;             // The percentage is rounded down.
    Bytes savedByTrimming = 0;       // This counts only the allocations that hold all their blocks.
};

}  // namespace stowage
