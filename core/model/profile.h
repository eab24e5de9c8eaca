#pragma once

#include "core/base/bytes.h"
#include "core/model/lifetime.h"

#include <span>
#include <vector>

namespace stowage {

// A quantity over the steps, such as the bytes that are live.
struct Profile {
    struct Level {
        Step from = 0;  // The value holds from this step until the next level.
        Bytes value = 0;

        bool operator==(const Level&) const = default;
    };

    std::vector<Level> levels;  // The first level starts at step 0, and the last has the value 0.
    Bytes peak = 0;
    Step peakStep = 0;  // The first step that reaches the peak.

    std::size_t levelAt(Step step) const;
    Bytes at(Step step) const { return levels[levelAt(step)].value; }

    // Returns the steps for which a level holds. The last level never ends.
    Lifetime stepsOf(std::size_t level) const {
        return {levels[level].from, level + 1 < levels.size() ? levels[level + 1].from - 1 : maxStep};
    }

    // Appends a level. `from` must be later than the start of every level so far.
    void continueWith(Step from, Bytes value);

    bool operator==(const Profile&) const = default;
};

// Sums, at each step, the weights whose lifetimes contain that step. O(n log n), and O(n) on dense steps.
Profile sumOverSteps(std::span<const Lifetime> lifetimes, std::span<const Bytes> weights);

}  // namespace stowage
