#pragma once

#include "core/lower/problem.h"

namespace stowage {

// A block of bytes that is live at some step, and why.
struct LiveBlock {
    // If a block's tensors have several reasons, the one that is listed last here is reported.
    enum class Reason : std::uint8_t { Held, Read, Written, Updated, Scratch };

    BlockId block{};
    ItemId item{};  // The tensor that occupies the block at that step.
    Reason reason{};
    std::optional<Step> lastUse;  // The uses are known only for a held block of a graph.
    std::optional<Step> nextUse;
};
inline constexpr Keywords<LiveBlock::Reason, 5> liveReasonWords{{"held", "read", "written", "updated", "scratch"}};

// The largest block comes first. O(n).
std::vector<LiveBlock> explainLiveBlocks(const Problem& problem, Step step);

// "read by this step", "held for step 15, idle for 12 steps".
std::string describe(const Problem& problem, const LiveBlock& live);

}  // namespace stowage
