#include "ui/scene/step_index.h"

#include <bit>
#include <numeric>

namespace stowage::ui {

StepIndex::StepIndex(std::vector<Step> steps) : m_steps(std::move(steps)) {
    constexpr std::size_t leastPerBucket = 2;
    if (m_steps.empty()) return;
    const std::size_t mostBuckets = m_steps.size() / leastPerBucket + 1;
    m_bucketBits = static_cast<int>(std::bit_width(static_cast<std::size_t>(m_steps.back()) / mostBuckets));
    m_bucketStarts.resize((m_steps.back() >> m_bucketBits) + 2);
    for (const Step step : m_steps) ++m_bucketStarts[(step >> m_bucketBits) + 1];
    std::partial_sum(m_bucketStarts.begin(), m_bucketStarts.end(), m_bucketStarts.begin());
}

}  // namespace stowage::ui
