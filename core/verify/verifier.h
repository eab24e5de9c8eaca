#pragma once

#include "core/plan/plan.h"

namespace stowage {

struct Fault {
    enum class Kind : std::uint8_t { Overlap, Misaligned, OffPin, OutsideArena, OutsideOwner, WrongPool };

    Kind kind{};
    ItemId item{};
    std::optional<ItemId> other;  // The item that `item` overlaps.
    Step step = 0;                // The first step at which they overlap.

    bool operator==(const Fault&) const = default;
};

// Checks a plan against the tensors as the document states them. It shares no code with the planners, and does not
// trust the sizes, lifetimes or alignments that were worked out for them. Every tensor that overlaps another is named
// in at least one fault, though not every overlapping pair is. O(n log n).
std::vector<Fault> verify(const Problem& problem, const Plan& plan);

std::string describe(const Fault& fault, const Problem& problem, const Plan& plan);

}  // namespace stowage
