#pragma once

#include "core/lower/problem.h"
#include "core/plan/plan.h"
#include "ui/scene/step_index.h"

#include <span>

namespace stowage::ui {

// An item's rectangle in the plan, in steps and bytes.
struct Box {
    Lifetime life;
    Bytes offset = 0;
    Bytes size = 0;  // The size includes padding.
    ArenaId arena{};
    ItemId item{};
};

// Boxes whose lengths have the same bit width, sorted by first step. The candidates that may overlap a range of steps
// are therefore adjacent, and at least about half of them really do overlap it.
class BoxGroup {
public:
    explicit BoxGroup(std::vector<Box> boxes);

    Step longest() const { return m_longest; }
    std::span<const Box> candidates(Lifetime steps) const {
        return {m_boxes.data() + m_firstSteps.countBefore(steps.first - m_longest + 1),
                m_boxes.data() + m_firstSteps.countBefore(steps.last + 1)};
    }

private:
    std::vector<Box> m_boxes;
    StepIndex m_firstSteps;
    Step m_longest = 0;
};

// The group of the shortest boxes is first.
std::vector<BoxGroup> groupByLength(std::span<const Box> boxes);

}  // namespace stowage::ui
