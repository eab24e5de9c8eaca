#pragma once

#include "core/io/onnx/call.h"
#include "core/model/sizing.h"

namespace stowage::onnx {

using GivenSlots = std::map<SlotId, GivenSize>;

// One pass through a program, which works out all that can be known of each value before the model runs.
class Inference {
public:
    // Rejects a program whose dimensions overflow.
    Inference(const Program& program, const DimensionValues& dimensions, const GivenSlots& given);

    // Nothing for a value in a branch that cannot be taken.
    const std::optional<Value>& valueOf(SlotId slot) const { return m_values[slot]; }
    std::vector<std::string> warnings() const;

    // For the operators that have bodies. Returns the body's outputs.
    std::vector<Value> run(const Body& body, std::vector<Value> inputs);
    void forget(const Body& body);
    std::vector<std::optional<Value>> valuesIn(const Body& body) const;
    void restore(const Body& body, std::vector<std::optional<Value>> values);

    // Nested loops multiply the passes, so following them iteration by iteration has a budget.
    bool canAffordMore() const { return m_nodesRun < m_budget; }

private:
    void runNode(const Node& node);
    std::string apply(Call& call);
    void define(SlotId slot, Value value, const std::string& because);
    Dim lengthOf(const std::string& axis) const;
    void fillFromFile(SlotId slot, Value& value);

    const Program& m_program;
    const DimensionValues& m_dimensions;
    const GivenSlots& m_given;
    IdVector<SlotId, std::optional<Value>> m_values;
    std::size_t m_nodesRun = 0;
    std::size_t m_budget;
    std::map<const Node*, std::string> m_mismatches;
    std::string m_firstMismatch;
    std::map<SlotId, std::string> m_contradictions;
};

// False if the node is none of If, Loop, Scan and SequenceMap.
bool inferControlFlow(Inference& inference, Call& call);

}  // namespace stowage::onnx
