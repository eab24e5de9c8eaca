#pragma once

#include "core/model/lifetime.h"

#include <algorithm>
#include <cstdint>
#include <vector>

namespace stowage::ui {

// Counts the entries of a sorted list of steps that lie before a step. A frame asks thousands of times, and a binary
// search of a long list would miss the cache many times for each. So the steps are cut into buckets that hold a few
// entries on average, and only one bucket is searched.
class StepIndex {
public:
    StepIndex() = default;
    // The steps must be in ascending order, and not negative.
    explicit StepIndex(std::vector<Step> steps);

    std::size_t countBefore(Step step) const {
        const Step bucket = std::clamp<Step>(step >> m_bucketBits, 0, std::ssize(m_bucketStarts) - 2);
        std::size_t first = m_bucketStarts[bucket];
        std::size_t count = m_bucketStarts[bucket + 1] - first;
        // No branch depends on an entry, so the processor can go on to the next search while it waits for memory.
        for (; count > 1; count -= count / 2) first += m_steps[first + count / 2 - 1] < step ? count / 2 : 0;
        return first + (count == 1 && m_steps[first] < step ? 1 : 0);
    }

private:
    std::vector<Step> m_steps;
    int m_bucketBits = 0;
    std::vector<std::uint32_t> m_bucketStarts{0, 0};  // The last entry is the number of steps.
};

}  // namespace stowage::ui
