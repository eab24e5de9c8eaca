#pragma once

#include "ui/graph/dataflow.h"

namespace stowage::ui {

// Lanes are the rows of the drawing, from 0 at the top. An edge has one lane to itself from end to end, and bends to an
// op only between two steps. As each step has one op, no edge crosses the box of an op that does not use it.
struct Lanes {
    int count = 1;
    IdVector<OpId, int> ofOp;
    IdVector<EdgeId, int> ofEdge;
    std::vector<std::vector<EdgeId>> edgesIn;  // Each lane's edges, in order of steps.
};

// Makes one pass over the steps, in O(n log n) time. It adds a lane only when all the others are in use.
Lanes assignLanes(const Dataflow& dataflow);

}  // namespace stowage::ui
