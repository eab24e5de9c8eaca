#include "ui/scene/box_groups.h"

#include <array>
#include <bit>

namespace stowage::ui {

BoxGroup::BoxGroup(std::vector<Box> boxes) : m_boxes(std::move(boxes)) {
    std::ranges::sort(m_boxes, {}, [](const Box& box) { return std::pair(box.life.first, box.item); });
    std::vector<Step> firstSteps;
    firstSteps.reserve(m_boxes.size());
    for (const Box& box : m_boxes) {
        firstSteps.push_back(box.life.first);
        m_longest = std::max(m_longest, box.life.length());
    }
    m_firstSteps = StepIndex(std::move(firstSteps));
}

std::vector<BoxGroup> groupByLength(std::span<const Box> boxes) {
    std::array<std::vector<Box>, 64> byBitWidth;
    for (const Box& box : boxes)
        byBitWidth[std::bit_width(static_cast<std::uint64_t>(box.life.length() - 1))].push_back(box);
    std::vector<BoxGroup> groups;
    for (std::vector<Box>& alike : byBitWidth) {
        if (!alike.empty()) groups.emplace_back(std::move(alike));
    }
    return groups;
}

}  // namespace stowage::ui
