#pragma once

#include "core/io/onnx/value.h"

#include <map>

// The parts of an ONNX file that bear on sizes, as the file has them.
namespace stowage::onnx::proto {

// Each axis is a number, a name or an expression, or empty.
struct DeclaredType {
    Type type = Type::Unknown;
    std::optional<std::vector<std::string>> axes;
    bool isSequence = false;
};

struct ValueInfo {
    std::string name;
    DeclaredType type;
};

struct Tensor {
    std::string name;
    Value value;
};

struct Graph;

struct Attribute {
    std::string name;
    Numbers numbers;  // Holds the attribute's ints or floats, be it one or a list.
    std::vector<std::string> texts;
    std::optional<Value> tensor;
    std::shared_ptr<const Graph> graph;
    std::string reference;  // Inside a function, this names the caller's attribute that supplies the value.
};

struct Node {
    std::string name;
    std::string type;
    std::string domain;
    std::string overload;
    std::string scopes;  // The modules around it, as PyTorch's exporter lists them.
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    std::vector<Attribute> attributes;
};

struct Graph {
    std::vector<Node> nodes;
    std::vector<Tensor> initializers;
    std::vector<ValueInfo> inputs;
    std::vector<ValueInfo> outputs;
    std::vector<ValueInfo> others;
};

using Opsets = std::map<std::string, std::int64_t, std::less<>>;  // Keyed by domain; the standard one is "".

struct Function {
    Graph graph;
    Opsets opsets;
    std::vector<Attribute> defaults;
};

using FunctionKey = std::tuple<std::string, std::string, std::string>;  // Domain, name and overload.

struct Model {
    Graph graph;
    Opsets opsets;
    std::map<FunctionKey, Function> functions;
};

// These reject what is cut off or corrupt. The bytes of a tensor are touched only if it has few elements.
Model readModel(std::string_view bytes);
Tensor readTensor(std::string_view bytes);

}  // namespace stowage::onnx::proto
