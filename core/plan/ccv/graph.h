#pragma once

#include "core/plan/ccv/kernels.h"

namespace stowage::ccv {

enum class ValueId : std::uint32_t {};

// A tensor that is no view, a workspace, or scratch, in one copy of a region.
struct Value {
    enum class Kind : std::uint8_t {
        Own,        // Of this region.
        Invariant,  // Outer, and only read.
        Resident,   // Outer, and updated where it lies.
        Carried,    // Outer, and the first value of a carry's target.
        Result,     // Outer, and made here.
    };

    std::optional<Origin> origin;  // Scratch has none.
    Node copy = 0;
    Kind kind = Kind::Own;
    Bytes size = 0;  // Rounded.
    PoolId pool{};
    bool bound = false;       // It takes no memory of ours.
    bool given = false;       // Live from the start.
    bool throughout = false;  // Live from the start to the end, in all copies.
    bool exported = false;    // Needed when its copy ends.
    bool handed = false;      // From one copy to the next.

    bool isShared() const { return kind == Kind::Invariant || kind == Kind::Resident; }
};

// A region, or the top level, with its kernels repeated once for each copy.
struct Graph {
    std::optional<Scope> scope;
    std::vector<Kernel> kernels;
    Order order;
    IdVector<ValueId, Value> values;               // In the order that breaks ties.
    std::vector<std::map<Origin, ValueId>> names;  // For each copy, by owner or workspace.
    std::vector<Carry> handed;                     // The carries that need no copy of the bytes.

    Node copies() const { return std::ssize(names); }
    Node copyOf(Node node) const { return node / std::ssize(kernels); }
    const Kernel& kernelAt(Node node) const { return kernels[node % std::ssize(kernels)]; }
    ValueId valueOf(const Model& model, TensorId named, Node copy) const {
        return names[copy].at(model.ownerOf(named));
    }
};

Graph buildGraph(const Model& model, std::optional<Scope> scope, Node copies);

}  // namespace stowage::ccv
