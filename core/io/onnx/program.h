#pragma once

#include "core/io/import.h"
#include "core/io/onnx/proto.h"

// A model with its names resolved, its functions written out and its nodes in an order that can run.
namespace stowage::onnx {

enum class SlotId : std::uint32_t {};

// One named value of the model.
struct Slot {
    std::string name;
    std::string module;
    std::optional<Value> initializer;
    proto::StatedType stated;
    bool constant = false;  // It follows from initializers and Constant nodes alone.
    bool topLevel = false;  // It is neither inside a function nor inside a body.
};

struct Node;
struct Rule;

struct Body {
    std::vector<SlotId> inputs;
    std::vector<SlotId> outputs;
    std::vector<Node> nodes;
    SlotId firstSlot{};  // All that it defines, at any depth, lie from here to before the end.
    SlotId endSlot{};
};

struct Node {
    std::string name;
    std::string type;
    std::int64_t opset = 0;
    const Rule* rule = nullptr;
    std::vector<std::optional<SlotId>> inputs;  // An optional one that is left out is empty.
    std::vector<std::optional<SlotId>> outputs;
    std::vector<proto::Attribute> attributes;
    std::vector<Body> bodies;      // For If: then, and else.
    std::vector<SlotId> captured;  // What its bodies read from outside.
    bool constant = false;
};

struct Program {
    IdVector<SlotId, Slot> table;
    Body main;                            // Its inputs are those that are not initializers.
    std::vector<std::string> dimensions;  // Those that the inputs leave open.
    std::vector<std::string> warnings;
};

// Rejects undefined names, cycles, and functions that call themselves.
Program link(const proto::Model& model, const ReadContext& context = {});

}  // namespace stowage::onnx
