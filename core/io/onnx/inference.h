#pragma once

#include "core/io/onnx/call.h"
#include "core/model/sizing.h"

#include <set>

namespace stowage::onnx {

using GivenSymbols = std::map<SymbolId, GivenSize>;

// One pass through a program, which works out all that can be known of each value before the model runs.
class Inference {
public:
    // Rejects a program whose dimensions overflow.
    Inference(const Program& program, const DimensionValues& dimensions, const GivenSymbols& given);

    // Returns nothing for a value in a branch that cannot be taken.
    const std::optional<Value>& valueOf(SymbolId symbol) const { return m_values[symbol]; }
    std::vector<std::string> warnings() const;

    // These four serve the operators that have bodies. `run` returns the body's outputs.
    std::vector<Value> run(const Body& body, std::vector<Value> inputs);
    void clearValues(const Body& body);
    std::vector<std::optional<Value>> valuesIn(const Body& body) const;
    void restore(const Body& body, std::vector<std::optional<Value>> values);

    // Nested loops multiply the passes, so unrolling them has a budget.
    bool hasBudgetLeft() const { return m_nodesRun < m_budget; }

private:
    const Value* findValue(std::optional<SymbolId> symbol) const;
    void runNode(const Node& node);
    std::string apply(Call& call);
    void runBodiesOnUnknownInputs(const Node& node);
    void assumeTypeOfGivenShape(SymbolId symbol, const Call& call, Value& result);
    void define(SymbolId symbol, Value value, const std::string& whyUnknown);
    void applyDeclaredTypes(SymbolId symbol, Value& value);

    const Program& m_program;
    const DimensionValues& m_dimensions;
    const GivenSymbols& m_given;
    IdVector<SymbolId, std::optional<Value>> m_values;
    std::size_t m_nodesRun = 0;
    std::size_t m_budget;
    std::map<const Node*, std::string> m_mismatches;
    std::string m_firstMismatch;
    std::map<SymbolId, std::string> m_contradictions;
    std::set<std::string> m_assumptions;
};

// The node must be one for which isControlFlow holds.
void inferControlFlow(Inference& inference, Call& call);

}  // namespace stowage::onnx
