#pragma once

#include "core/lower/storage.h"

namespace stowage::ccv {

// The planner refuses larger graphs, counted after unrolling, since its time and memory are quadratic.
inline constexpr std::size_t mostOps = 10'000;
inline constexpr std::size_t mostTensors = 10'000;

// How a tensor and its views are used, taken together.
struct OwnerUsage {
    std::optional<Lifetime> writes;  // The steps from its first write to its last, ignoring loops and choices.
    bool writtenInParts = false;
    bool input = false;
    bool output = false;
    bool kept = false;
    bool zeroed = false;
    bool mustBeOverwritten = false;  // An op that must run in place reads it.
};

// What is known about the whole document, and is the same in every region.
struct DocumentInfo {
    explicit DocumentInfo(const Document& source);

    TensorId ownerOf(TensorId tensor) const { return aliases[tensor].owner; }
    Bytes sizeOf(TensorId tensor) const { return stowage::sizeOf(document.tensors[tensor]).value_or(0); }
    Bytes rounded(Bytes size) const { return alignUp(size, document.options.alignmentInForce()); }

    // A tensor without a shape counts as a flat run of bytes.
    bool haveOneShape(TensorId a, TensorId b) const;

    const Document& document;
    Aliases aliases;
    Fusion fusion;
    Storage storage;
    IdVector<TensorId, OwnerUsage> owners;  // Only the entries of owners are filled.
};

}  // namespace stowage::ccv
