#pragma once

#include "core/io/xla/assignment.h"

namespace stowage::xla {

struct LiveValue {
    const Value* value = nullptr;
    Lifetime life;  // The value has bytes of its own only if `first` is not above `last`.
    // The position of the earlier value that handed exactly its bytes over to this one.
    std::optional<std::size_t> predecessor;
};

// Returns the values of an allocation in order of time. XLA lets an instruction's result take the bytes of an operand
// that it uses last, so their ranges share a step. Where the offsets show such a hand-over, the operand ends a step
// earlier. O(n log n).
std::vector<LiveValue> lifetimesIn(const Assignment& assignment, const Allocation& allocation);

}  // namespace stowage::xla
