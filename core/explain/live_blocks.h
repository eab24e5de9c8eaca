#pragma once

#include "core/lower/problem.h"

namespace stowage {

// A block of bytes that is live at some step, and why.
struct LiveBlock {
    // Of several tensors in one block, the reason that stands last here counts.
    enum class Reason : std::uint8_t { Held, Read, Written, Updated, Scratch };

    BlockId block{};
    ItemId item{};  // The tensor that has the bytes then.
    Reason reason{};
    std::optional<Step> lastUse;  // These two only of what is held, and only where ops say.
    std::optional<Step> nextUse;
};
inline constexpr Keywords<LiveBlock::Reason, 5> liveReasonWords{{"held", "read", "written", "updated", "scratch"}};

// Largest first. O(n).
std::vector<LiveBlock> explainLiveBlocks(const Problem& problem, Step step);

// "read by this step", "held for step 15, idle for 12 steps".
std::string describe(const Problem& problem, const LiveBlock& live);

}  // namespace stowage
