#pragma once

#include "core/model/lifetime.h"

#include <algorithm>
#include <span>
#include <vector>

namespace stowage {

// Numbers the steps at which a set of lifetimes begins or has just ended, so that a sweep can use plain arrays and
// costs the same whether the steps run to a thousand or to 2^62.
class Timeline {
public:
    explicit Timeline(std::span<const Lifetime> lifetimes);

    std::size_t size() const { return m_size; }
    Step stepAt(std::size_t slot) const { return m_steps.empty() ? static_cast<Step>(slot) : m_steps[slot]; }

    // A lifetime that was given to the constructor covers the slots [begin, end).
    std::size_t begin(Lifetime life) const { return slotOf(life.first); }
    std::size_t end(Lifetime life) const { return slotOf(life.last + 1); }

private:
    std::size_t slotOf(Step step) const {
        if (m_steps.empty()) return static_cast<std::size_t>(step);
        return static_cast<std::size_t>(std::ranges::lower_bound(m_steps, step) - m_steps.begin());
    }

    std::vector<Step> m_steps;  // Empty when steps are dense enough to be their own slots.
    std::size_t m_size = 0;
};

}  // namespace stowage
