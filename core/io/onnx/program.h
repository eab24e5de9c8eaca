#pragma once

#include "core/io/import.h"
#include "core/io/onnx/proto.h"

// A model with its names resolved, its functions inlined and its nodes in topological order.
namespace stowage::onnx {

enum class SymbolId : std::uint32_t {};

// One named value of the model.
struct Symbol {
    std::string name;
    std::string module;
    std::optional<Value> initializer;
    std::vector<proto::DeclaredType> declared;  // A file may describe one name several times, each time in part.
    bool constant = false;                      // It follows from initializers and Constant nodes alone.
    bool topLevel = false;                      // It is neither inside a function nor inside a body.
};

struct Node;
struct Rule;

struct Body {
    std::vector<SymbolId> inputs;
    std::vector<SymbolId> outputs;
    std::vector<Node> nodes;
    SymbolId firstSymbol{};  // The body defines the symbols [firstSymbol, endSymbol), at any depth.
    SymbolId endSymbol{};
};

struct Node {
    std::string name;
    std::string type;
    std::int64_t opset = 0;
    const Rule* rule = nullptr;
    std::vector<std::optional<SymbolId>> inputs;  // An omitted optional input is empty.
    std::vector<std::optional<SymbolId>> outputs;
    std::vector<proto::Attribute> attributes;
    std::vector<Body> bodies;        // An If has its then-branch first.
    std::vector<SymbolId> captured;  // The symbols that its bodies read from outside.
    bool constant = false;
};

struct Program {
    IdVector<SymbolId, Symbol> symbols;
    Body main;                            // Its inputs are those that are not initializers.
    std::vector<std::string> dimensions;  // The names of the inputs' symbolic dimensions.
    std::vector<std::string> warnings;
};

// Rejects undefined names, cycles, and functions that call themselves.
Program link(const proto::Model& model, const ReadContext& context = {});

}  // namespace stowage::onnx
