#pragma once

#include "core/model/tensor_graph.h"

#include <tflite_options_generated.h>

// A TFLite model without its weights. It is copied out of the file, so that its shapes and what its kernels need can be
// worked out after the file is closed.
namespace stowage::tflite {

// An optional operand that is omitted keeps its position.
using Operands = std::vector<std::optional<TensorId>>;

// The values of a small tensor, in row-major order, since other tensors' shapes may depend on them. NaN stands for a
// value that is known only at run time.
using Elements = std::vector<double>;
inline constexpr std::int64_t maxTrackedElements = 64;

struct Quantization {
    std::int64_t channels = 0;  // The number of scales. It is 0 for a tensor that is not quantized.
    float scale = 0;            // The scale and the zero point are those of the first channel.
    std::int64_t zeroPoint = 0;
    bool hasNonZeroPoint = false;  // Whether any channel's zero point differs from 0.
};

struct StoredTensor {
    TensorShape shape;      // A length can be a placeholder, or -1.
    TensorShape signature;  // The shape with -1 for each dynamic length. Older converters leave it empty.
    bool hasRank = false;   // Without this, an empty shape may mean a scalar or a shape that was not known.
    int type = 0;
    bool isVariable = false;
    std::optional<Bytes> dataSize;  // Only a constant has this. It is 0 if the data is in another file.
    bool isOutsideFlatBuffer = false;
    std::uint8_t firstByte = 0;  // The first byte of a constant's data, which for compressed weights names the method.
    Elements elements;
    Quantization quantization;
};

// The entries of a custom operator's options that are whole numbers.
using CustomOptions = std::map<std::string, std::int64_t, std::less<>>;

struct Node {
    std::string name;
    std::string type;
    bool isCustom = false;
    Operands inputs;
    Operands outputs;
    Operands intermediates;
    std::vector<std::size_t> subgraphs;
    BuiltinOptionsUnion options;
    std::optional<CustomOptions> customOptions;
};

struct Graph {
    std::size_t tensorCount = 0;  // Its tensors follow those of the graphs before it.
    std::vector<TensorId> inputs;
    std::vector<TensorId> outputs;
    std::vector<Node> nodes;
    bool isCalled = false;  // The others are the main graph and those of further signatures.
};

struct Program {
    IdVector<TensorId, StoredTensor> tensors;
    std::vector<Graph> graphs;
    bool plansVariablesOffline = false;  // The file's own plan gives offsets to variables.
};

// Gives the defaults if the operator has no options of this type.
template <class T>
T optionsOf(const Node& node) {
    const bool isPresent = node.options.value && node.options.type == BuiltinOptionsUnionTraits<T>::enum_value;
    return isPresent ? *static_cast<const T*>(node.options.value) : T();
}

inline std::optional<std::int64_t> customOptionOf(const Node& node, std::string_view name) {
    if (!node.customOptions) return std::nullopt;
    const auto option = node.customOptions->find(name);
    return option == node.customOptions->end() ? std::nullopt : std::optional(option->second);
}

// Drops the operands that are omitted.
inline std::vector<TensorId> presentIn(const Operands& operands) {
    std::vector<TensorId> tensors;
    tensors.reserve(operands.size());
    for (const auto operand : operands) {
        if (operand) tensors.push_back(*operand);
    }
    return tensors;
}

}  // namespace stowage::tflite
