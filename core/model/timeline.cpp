#include "core/model/timeline.h"

namespace stowage {

Timeline::Timeline(std::span<const Lifetime> lifetimes) {
    Step end = 0;
    for (const Lifetime life : lifetimes) end = std::max(end, life.last + 1);
    if (end <= 4 * std::ssize(lifetimes)) {
        m_size = static_cast<std::size_t>(end) + 1;
        return;
    }
    m_steps.reserve(2 * lifetimes.size());
    for (const Lifetime life : lifetimes) m_steps.insert(m_steps.end(), {life.first, life.last + 1});
    std::ranges::sort(m_steps);
    m_steps.erase(std::ranges::unique(m_steps).begin(), m_steps.end());
    m_size = m_steps.size();
}

}  // namespace stowage
