#pragma once

#include "core/lower/storage.h"

namespace stowage::ccv {

// Beyond these, counted after unrolling, it refuses: time and memory grow with their squares.
inline constexpr std::size_t mostOps = 10'000;
inline constexpr std::size_t mostTensors = 10'000;

// How a tensor and its views are used, taken together.
struct Family {
    std::optional<Lifetime> writes;  // From the first op that writes it to the last, loops and choices apart.
    bool writtenInParts = false;
    bool input = false;
    bool output = false;
    bool kept = false;
    bool zeroed = false;
    bool mustBeOverwritten = false;  // An op that must run in place reads it.
};

// What holds for the whole document, in whichever region it is asked.
struct Model {
    explicit Model(const Document& source);

    TensorId ownerOf(TensorId tensor) const { return aliases[tensor].owner; }
    Bytes sizeOf(TensorId tensor) const { return stowage::sizeOf(document.tensors[tensor]).value_or(0); }
    Bytes rounded(Bytes size) const { return alignUp(size, document.options.alignmentInForce()); }

    // A tensor without a shape counts as a flat run of bytes.
    bool haveOneShape(TensorId a, TensorId b) const;

    const Document& document;
    Aliases aliases;
    Fusion fusion;
    Storage storage;
    IdVector<TensorId, Family> families;  // By owner.
};

}  // namespace stowage::ccv
