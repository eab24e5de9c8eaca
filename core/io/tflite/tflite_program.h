#pragma once

#include "core/io/tflite/tflite_model.h"

// A model without its weights, copied out of the file so that its shapes can be worked out after the file is closed.
namespace stowage::tflite {

// The values of a small tensor, in row-major order, since other tensors' shapes may depend on them. NaN stands for a
// value that is known only at run time.
using Elements = std::vector<double>;
inline constexpr std::int64_t maxTrackedElements = 64;

struct StoredTensor {
    TensorShape shape;      // A length can be a placeholder, or -1.
    TensorShape signature;  // The shape with -1 for each dynamic length. Older converters leave it empty.
    bool hasRank = false;   // Without this, an empty shape may mean a scalar or a shape that was not known.
    int type = 0;
    bool isVariable = false;
    std::optional<Bytes> dataSize;  // Only a constant has this. It is 0 if the data is in another file.
    bool isOutsideFlatBuffer = false;
    Elements elements;
};

struct Node {
    std::string name;
    std::string type;
    bool isCustom = false;
    Operands inputs;
    Operands outputs;
    std::vector<std::size_t> subgraphs;
    BuiltinOptionsUnion options;
    std::vector<std::uint8_t> customOptions;  // A FlexBuffer. It is left out if it is large.
};

struct Graph {
    std::vector<TensorId> inputs;
    std::vector<TensorId> outputs;
    std::vector<Node> nodes;
    bool isCalled = false;  // The others are the main graph and those of further signatures.
};

struct Program {
    IdVector<TensorId, StoredTensor> tensors;
    std::vector<Graph> graphs;
};

// Rejects a model whose subgraphs run themselves, or that passes a limit once each is written out at its calls.
Program readProgram(const ModelFile& model, const ReadContext& context);

// Drops the operands that are omitted.
std::vector<TensorId> presentIn(const Operands& operands);

}  // namespace stowage::tflite
