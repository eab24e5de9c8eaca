#pragma once

#include "core/lower/problem.h"

// The data flow between the ops, as the Graph tab draws it. Only the painters and the widgets of this folder use Qt.
namespace stowage::ui {

enum class EdgeId : std::uint32_t {};

// Where an op reads or writes an edge. An op that does both is drawn on the edge.
struct Port {
    Step step = 0;
    bool reads = false;
    bool writes = false;
};

// An edge is a tensor with its views, on its way from the ops that write it to those that read it.
struct Edge {
    TensorId tensor{};
    Bytes bytes = 0;
    std::vector<Port> ports;  // There is at least one, and at most one for each step, in order.
    bool isOutput = false;
    std::optional<TensorId> tile;  // The tile that holds it, if it never leaves its kernel.

    // An open end has no op, as at an input or an output of the graph.
    bool hasOpenStart() const { return ports.front().reads; }
    bool hasOpenEnd() const { return isOutput || ports.back().writes; }

    // An open end takes up a step of its own, so this may reach one step beyond either end of the graph.
    Lifetime steps() const {
        return {ports.front().step - (hasOpenStart() ? 1 : 0), ports.back().step + (hasOpenEnd() ? 1 : 0)};
    }
    const Port* portAt(Step step) const;
};

struct Dataflow {
    IdVector<EdgeId, Edge> edges;
    IdVector<TensorId, std::optional<EdgeId>> edgeOf;  // Constants and state have none, unless an op writes them.
    IdVector<OpId, std::vector<EdgeId>> edgesAt;       // Each op's edges, without repeats and inputs first.
    std::vector<OpId> constantOps;  // The ops that only make constants, ascending. They have no edges.
    Bytes largestBytes = 1;

    bool isConstantOp(OpId op) const { return std::ranges::binary_search(constantOps, op); }
};

// Takes O(n log n) time in the number of operands.
Dataflow findDataflow(const Problem& problem);

}  // namespace stowage::ui
