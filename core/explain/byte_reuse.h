#pragma once

#include "core/verify/solution.h"

namespace stowage {

// Bytes that one block uses directly after another.
struct ByteReuse {
    BlockId from{};
    BlockId to{};
    Placement at;
    Bytes length = 0;

    bool operator==(const ByteReuse&) const = default;
};

// The list is ordered by the first step of `to`. O(n log n).
std::vector<ByteReuse> byteReusesOf(const Solution& solution);

}  // namespace stowage
