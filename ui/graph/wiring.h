#pragma once

#include "core/lower/problem.h"

// What flows between the ops. Only the painters and the widgets of this folder use Qt.
namespace stowage::ui {

enum class WireId : std::uint32_t {};

// Where an op touches a wire. One that does both lies on it.
struct Tap {
    Step step = 0;
    bool reads = false;
    bool writes = false;
};

// A tensor with its views, on its way from the ops that write it to those that read it.
struct Wire {
    TensorId tensor{};
    Bytes bytes = 0;
    std::vector<Tap> taps;  // In order, one to a step, and never empty.
    bool isOutput = false;
    std::optional<TensorId> tile;  // The one that holds it, if it never leaves its kernel.

    bool startsLoose() const { return taps.front().reads; }
    bool endsLoose() const { return isOutput || taps.back().writes; }

    // A loose end takes up a step of its own, so this may reach one beyond either end of the graph.
    Lifetime steps() const {
        return {taps.front().step - (startsLoose() ? 1 : 0), taps.back().step + (endsLoose() ? 1 : 0)};
    }
    const Tap* tapAt(Step step) const;
};

struct Wiring {
    IdVector<WireId, Wire> wires;
    IdVector<TensorId, std::optional<WireId>> wireOf;  // Constants and state have none, unless an op writes them.
    IdVector<OpId, std::vector<WireId>> wiresAt;       // Each once, inputs first.
    std::vector<OpId>
        asides;  // Ascending. They only make constants, so they are no part of the flow and have no wires.
    Bytes heaviest = 1;

    bool isAside(OpId op) const { return std::ranges::binary_search(asides, op); }
};

// O(n log n) in the operands.
Wiring traceWires(const Problem& problem);

}  // namespace stowage::ui
