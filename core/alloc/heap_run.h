#pragma once

#include "core/alloc/run.h"

namespace stowage {

// The run of a HeapAllocator. It explains splitting, taking, releasing and merging, which work alike in all of them.
class HeapRun : public ScriptRun {
public:
    std::string summarise(const Moment& moment) const final;
    StepDescription describeStep(const HeapState& state) const final;

protected:
    using ScriptRun::ScriptRun;

    virtual std::string describeStart(const HeapState& state) const = 0;
    // Explains a moment of the allocator's own: Found, Miss, Denied, Grow or Shrink.
    virtual StepDescription describeDecision(const HeapState& state, const Moment& moment) const = 0;
    // Returns the rule by which a rest of this size was not split off, such as "a rest under 32 B is not split off".
    virtual std::string whyNotSplit(const Moment& /*taken*/, Bytes /*rest*/) const { return {}; }

    const ScriptRequest& requestOf(const Moment& moment) const { return script().requests[moment.request]; }
    std::string nameOf(const Moment& moment) const;

    // Returns "A needs 5 B, which rounds up to 8 B." for a moment of a search.
    std::string describeNeed(const Moment& search) const;
    // Returns "500 KiB block at 12 KiB in segment 1".
    std::string describeBlock(const Moment& moment, std::string_view noun = "block") const;
    // Returns the length that the search of a state's request looks for, while that request is not yet served.
    std::optional<Units> lengthSought(const HeapState& state) const;

    // Returns the free blocks, the shortest first.
    static std::vector<HeapBlock> freeBlocksBySize(const HeapState& state);

private:
    std::string describeTake(const Moment& moment) const;
    std::string describeRelease(const Moment& moment) const;
};

// Returns a size with as many digits as it takes to tell it from `other`.
std::string formatBytesBeside(Bytes bytes, Bytes other);

}  // namespace stowage
