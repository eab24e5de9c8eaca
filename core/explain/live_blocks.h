#pragma once

#include "core/lower/problem.h"

namespace stowage {

// A block of bytes that is live at some step, and why.
struct Presence {
    // Of several tensors in one block, the reason that stands last here counts.
    enum class Reason : std::uint8_t { Held, Read, Written, Updated, Scratch };

    BlockId block{};
    ItemId item{};  // The tensor that has the bytes then.
    Reason reason{};
    std::optional<Step> lastUse;  // These two only of what is held, and only where ops say.
    std::optional<Step> nextUse;
};
inline constexpr Keywords<Presence::Reason, 5> presenceWords{{"held", "read", "written", "updated", "scratch"}};

// Largest first. O(n).
std::vector<Presence> presencesAt(const Problem& problem, Step step);

// "read by this step", "held for step 15, idle for 12 steps".
std::string describe(const Problem& problem, const Presence& presence);

}  // namespace stowage
