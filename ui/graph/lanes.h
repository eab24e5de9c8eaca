#pragma once

#include "ui/graph/wiring.h"

namespace stowage::ui {

// The rows of the drawing, from 0 at the top. A wire keeps one lane to itself from end to end, and bends to an op
// only between two steps. As each step has one op, no wire crosses the box of an op that does not touch it.
struct Lanes {
    int count = 1;
    IdVector<OpId, int> ofOp;
    IdVector<WireId, int> ofWire;
    std::vector<std::vector<WireId>> wiresIn;  // For each lane, in order of steps.
};

// One sweep over the steps, in O(n log n). A lane is added only when all the others are in use.
Lanes assignLanes(const Wiring& wiring);

}  // namespace stowage::ui
