#pragma once

#include "core/base/bytes.h"
#include "core/model/lifetime.h"

#include <span>
#include <vector>

namespace stowage {

// A quantity over the steps, such as the bytes that are live.
struct Profile {
    struct Level {
        Step from = 0;  // It holds until the next level.
        Bytes value = 0;

        bool operator==(const Level&) const = default;
    };

    std::vector<Level> levels;  // The first is from step 0 and the last has the value 0.
    Bytes peak = 0;
    Step peakStep = 0;  // The first step that reaches the peak.

    std::size_t levelAt(Step step) const;
    Bytes at(Step step) const { return levels[levelAt(step)].value; }

    // The steps for which a level holds. The last holds for ever.
    Lifetime stepsOf(std::size_t level) const {
        return {levels[level].from, level + 1 < levels.size() ? levels[level + 1].from - 1 : maxStep};
    }

    // From a step that comes after all earlier ones.
    void continueWith(Step from, Bytes value);

    bool operator==(const Profile&) const = default;
};

// At each step, the sum of the weights whose lifetimes contain it. O(n log n), and O(n) on dense steps.
Profile sumOverSteps(std::span<const Lifetime> lifetimes, std::span<const Bytes> weights);

}  // namespace stowage
