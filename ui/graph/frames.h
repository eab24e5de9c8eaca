#pragma once

#include "ui/graph/lanes.h"

namespace stowage::ui {

enum class GraphFrameId : std::uint32_t {};

// The arrow of a carry, from the op that makes the value to the op that takes it up again.
struct CarryArrow {
    Carry carry;
    OpId from{};
    OpId to{};
};

// An outline around a run of ops. Two frames are either nested or apart.
struct GraphFrame {
    // If two frames hold the same steps, the earlier kind is the outer one.
    enum class Kind : std::uint8_t { Loop, Choice, Copy, Branch, Kernel };

    Kind kind{};
    Lifetime steps;
    std::uint32_t number = 0;  // Copies and branches are numbered from 1.
    std::vector<CarryArrow> carryArrows;
    int topLane = 0;
    int bottomLane = 0;
    int depth = 0;      // How many frames are around it.
    int rowsAbove = 0;  // How many rows of captions and arrows lie between its lanes and its outline.
    int rowsBelow = 0;

    OpId firstOp() const { return static_cast<OpId>(steps.first); }
};

// Lists outer frames before those inside them. Takes O(n) time for each level of nesting.
IdVector<GraphFrameId, GraphFrame> findFrames(const Problem& problem, const Dataflow& dataflow, const Lanes& lanes);

}  // namespace stowage::ui
