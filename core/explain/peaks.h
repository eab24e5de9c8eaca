#pragma once

#include "core/model/profile.h"

namespace stowage {

struct Peak {
    Step step = 0;
    Bytes live = 0;

    bool operator==(const Peak&) const = default;
};

// Returns up to `most` prominent peaks, the highest first and the earlier of equals first. A peak is prominent if the
// curve falls by a tenth of its range within `steps` between that peak and any higher one. O(n).
std::vector<Peak> separatePeaks(const Profile& live, Lifetime steps, std::size_t most);

}  // namespace stowage
