#pragma once

#include "core/plan/ccv/document_info.h"
#include "core/plan/ccv/partial_order.h"

namespace stowage::ccv {

// What a schedule moves as a whole: an op with all the ops inside it, or a fused group.
struct Kernel {
    std::vector<OpId> ops;
    std::vector<TensorId> reads;
    std::vector<TensorId> writes;
};

enum class ValueId : std::uint32_t {};

// Something that needs bytes in one copy of a region: a tensor that is not a view, a workspace, or scratch.
struct Value {
    enum class Kind : std::uint8_t {
        Local,      // The region declares it. The other kinds are declared outside.
        Invariant,  // The region only reads it.
        Updated,    // The region updates it where it lies.
        Carried,    // It is the first value of a carry's target.
        Result,     // The region makes it.
    };

    std::optional<Origin> origin;  // Scratch has none.
    Node copy = 0;
    Kind kind = Kind::Local;
    Bytes size = 0;  // The size is rounded.
    PoolId pool{};
    bool external = false;    // The plan gives it no memory.
    bool liveIn = false;      // It is live from the start.
    bool alwaysLive = false;  // It is live from the start to the end, in all copies.
    bool liveOut = false;     // It is still needed when its copy ends.
    bool carriedOn = false;   // It is carried from one copy to the next.

    bool isShared() const { return kind == Kind::Invariant || kind == Kind::Updated; }
};

// A region, or the top level, with its kernels repeated once for each copy.
struct Graph {
    std::optional<Scope> scope;
    std::vector<Kernel> kernels;
    PartialOrder order;
    IdVector<ValueId, Value> values;                  // Their order breaks ties between blocks.
    std::vector<std::map<Origin, ValueId>> valueIds;  // Each copy's values, by owner or workspace.
    std::vector<Carry> zeroCopyCarries;               // The carries whose bytes need not be copied.

    Node copies() const { return std::ssize(valueIds); }
    Node copyOf(Node node) const { return node / std::ssize(kernels); }
    const Kernel& kernelAt(Node node) const { return kernels[node % std::ssize(kernels)]; }
    ValueId valueOf(const DocumentInfo& info, TensorId named, Node copy) const {
        return valueIds[copy].at(info.ownerOf(named));
    }
};

Graph buildGraph(const DocumentInfo& info, std::optional<Scope> scope, Node copies);

}  // namespace stowage::ccv
