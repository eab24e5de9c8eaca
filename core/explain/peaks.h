#pragma once

#include "core/model/profile.h"

namespace stowage {

struct Peak {
    Step step = 0;
    Bytes live = 0;

    bool operator==(const Peak&) const = default;
};

// The highest peak, and the next ones that stand on their own: between such a one and any higher, the curve falls by
// a tenth of its whole range within `steps`. Highest first, and the earlier of equals. O(n).
std::vector<Peak> separatePeaks(const Profile& live, Lifetime steps, std::size_t most);

}  // namespace stowage
