#include "core/io/tflite/shapes/inference.h"

#include "core/io/tflite/shapes/stored_shape.h"

namespace stowage::tflite {
namespace {

using Values = std::vector<Value>;

std::string blame(const Node& node, std::string_view reason) {
    return fmt::format("op {} ({}): {}", inQuotes(node.name), printable(node.type), reason);
}

Value unknownValue(Obstacle obstacle, std::string cause, Provenance provenance) {
    return {.provenance = provenance, .obstacle = obstacle, .cause = std::move(cause)};
}

// Returns what a tensor passes on when it is copied into a subgraph or out of one.
Value passedOn(const Value& value) {
    if (!value.shape) return unknownValue(Obstacle::UnknownOperand, value.cause, value.provenance);
    return {.shape = value.shape,
            .isFlattened = value.isFlattened,
            .elements = value.elements,
            .provenance = value.provenance};
}

// Makes `value` stand for either of two values. Returns true if less is then known of its shape.
bool widen(Value& value, const Value& other, const Node& node, std::string_view reason) {
    value.provenance = std::max(value.provenance, other.provenance);
    value.elements.clear();
    if (!value.shape || (value.shape == other.shape && value.isFlattened == other.isFlattened)) return false;
    if (other.shape && elementCount(*other.shape) == elementCount(*value.shape)) {
        value.shape = TensorShape{elementCount(*value.shape)};
        return !std::exchange(value.isFlattened, true);
    }
    const std::string cause = other.shape ? blame(node, reason) : other.cause;
    value = unknownValue(other.shape ? Obstacle::Data : other.obstacle, cause, value.provenance);
    return true;
}

Provenance latestBasis(std::span<const Value* const> operands) {
    Provenance provenance = Provenance::Stored;
    for (const Value* operand : operands) {
        if (operand) provenance = std::max(provenance, operand->provenance);
    }
    return provenance;
}

bool isLarger(const Value& one, const Value& other) {
    return other.shape && (!one.shape || elementCount(*one.shape) > elementCount(*other.shape));
}

class Inference {
public:
    // `variablesChange` says that what READ_VARIABLE returns no longer has its stored shape.
    Inference(const Program& program, const GivenTensors& given, bool variablesChange)
        : m_program(program), m_given(given), m_variablesChange(variablesChange), m_isWritten(program.tensors.size()) {
        m_shapes.values.reserve(program.tensors.size());
        for (const TensorId id : program.tensors.ids())
            m_shapes.values.push_back(asGiven(id, storedValue(program.tensors[id])));
        for (const Graph& graph : program.graphs) {
            if (!graph.isCalled) runNodes(graph);
        }
        for (auto& [id, value] : m_largest) {
            if (isLarger(value, m_shapes.values[id])) m_shapes.values[id] = std::move(value);
        }
    }

    bool resizesAVariable() const { return m_resizesAVariable; }
    Shapes takeShapes() { return std::move(m_shapes); }

private:
    Value asGiven(TensorId id, Value value) const {
        const auto given = m_given.find(id);
        if (given == m_given.end()) return value;
        return withGivenSize(m_program.tensors[id], std::move(value), given->second);
    }

    void define(TensorId id, Value derived, ShapePriority priority) {
        if (m_program.tensors[id].dataSize) return;
        Value& value = m_shapes.values[id];
        if (m_isWritten[id] && (!m_largest.contains(id) || isLarger(value, m_largest[id]))) m_largest[id] = value;
        m_isWritten[id] = true;
        value = asGiven(id, reconcile(m_program.tensors[id], std::move(derived), priority));
    }

    void runNodes(const Graph& graph) {
        for (const Node& node : graph.nodes) runNode(node);
    }

    // Returns the subgraph's results.
    Values runGraph(std::size_t index, std::span<const Value> arguments) {
        const Graph& graph = m_program.graphs[index];
        for (std::size_t position = 0; position < std::min(arguments.size(), graph.inputs.size()); ++position) {
            Value argument = arguments[position];
            argument.type = m_program.tensors[graph.inputs[position]].type;
            define(graph.inputs[position], std::move(argument), ShapePriority::File);
        }
        runNodes(graph);
        Values results;
        results.reserve(graph.outputs.size());
        for (const TensorId id : graph.outputs) results.push_back(passedOn(m_shapes.values[id]));
        return results;
    }

    Values runChoice(const Node& node, std::span<const Value> arguments) {
        Values results = runGraph(node.subgraphs.front(), arguments);
        for (const std::size_t branch : std::span(node.subgraphs).subspan(1)) {
            const Values others = runGraph(branch, arguments);
            for (std::size_t index = 0; index < std::min(results.size(), others.size()); ++index)
                widen(results[index], others[index], node, "its branches give different shapes");
        }
        return results;
    }

    // Runs the body until the shapes that it carries hold for every iteration.
    Values runLoop(const Node& node, Values carried) {
        const Graph& body = m_program.graphs[node.subgraphs.back()];
        if (carried.size() != body.inputs.size() || carried.size() != body.outputs.size()) return {};
        for (std::size_t index = 0; index < carried.size(); ++index) {
            if (body.outputs[index] != body.inputs[index]) carried[index].elements.clear();
        }
        // Nested loops multiply the passes, so past this many operators every carried shape is given up at once.
        const std::size_t budget = 100'000 + 8 * m_program.tensors.size();
        for (bool isSettled = false; !isSettled;) {
            const Values next = runGraph(node.subgraphs.back(), carried);
            isSettled = true;
            for (std::size_t index = 0; index < carried.size(); ++index) {
                if (body.outputs[index] == body.inputs[index]) continue;
                if (widen(carried[index], next[index], node, "the loop changes its shape")) isSettled = false;
            }
            if (!isSettled && m_nodesRun > budget) return giveUpLoop(node, carried);
        }
        runGraph(node.subgraphs.front(), carried);
        return carried;
    }

    Values giveUpLoop(const Node& node, Values carried) {
        for (Value& value : carried)
            value = unknownValue(Obstacle::Data, blame(node, "the loop changes too many shapes"), value.provenance);
        for (const std::size_t subgraph : node.subgraphs) runGraph(subgraph, carried);
        return carried;
    }

    // Returns the operator's results, or fewer where it does not take them from its subgraphs.
    Values runSubgraphs(const Node& node) {
        Values arguments;
        for (const TensorId id : presentIn(node.inputs)) arguments.push_back(passedOn(m_shapes.values[id]));
        if (node.type == "WHILE" || node.type == "STABLEHLO_WHILE") return runLoop(node, std::move(arguments));
        if (node.type == "CALL" || node.type == "STABLEHLO_COMPOSITE")
            return runGraph(node.subgraphs.front(), arguments);
        if ((node.type == "IF" || node.type == "STABLEHLO_CASE") && !arguments.empty())
            return runChoice(node, std::span(arguments).subspan(1));
        for (const std::size_t subgraph : node.subgraphs) runGraph(subgraph, {});
        return {};
    }

    // Fills in the results that the rule knows. Returns what stands for the others.
    Value applyRule(const Rule* rule, Call& call, Provenance provenance) {
        const Node& node = call.node();
        for (std::size_t index = 0; index < call.operandCount(); ++index) {
            if (call.has(index) && !call.operand(index).shape)
                return unknownValue(Obstacle::UnknownOperand, call.operand(index).cause, provenance);
        }
        if (!rule) return unknownValue(Obstacle::NoRule, blame(node, "there is no shape rule for it"), provenance);
        try {
            rule->infer(call);
        } catch (const NoShape& thrown) {
            if (thrown.obstacle() == Obstacle::CannotRun) return failToRun(call, thrown.what(), provenance);
            return unknownValue(thrown.obstacle(), blame(node, thrown.what()), provenance);
        } catch (const std::out_of_range&) {
            return failToRun(call, "an input has too few axes or elements", provenance);
        }
        return unknownValue(Obstacle::NoRule, {}, provenance);
    }

    Value failToRun(Call& call, std::string_view reason, Provenance provenance) {
        const Node& node = call.node();
        for (std::size_t index = 0; index < call.resultCount(); ++index) call.result(index).shape.reset();
        if (provenance == Provenance::Resized && m_shapes.firstFailure.empty())
            m_shapes.firstFailure =
                fmt::format("op {} ({}) cannot run: {}", inQuotes(node.name), printable(node.type), reason);
        return unknownValue(Obstacle::CannotRun, blame(node, reason), provenance);
    }

    void noteAssignment(const Node& node) {
        if (node.inputs.size() < 2 || !node.inputs[1]) return;
        const Value& assigned = m_shapes.values[*node.inputs[1]];
        if (assigned.provenance == Provenance::Resized && assigned.shape != m_program.tensors[*node.inputs[1]].shape)
            m_resizesAVariable = true;
    }

    // Returns null for each operand that is omitted.
    std::vector<const Value*> operandsOf(const Node& node) const {
        std::vector<const Value*> operands;
        operands.reserve(node.inputs.size());
        for (const auto input : node.inputs) operands.push_back(input ? &m_shapes.values[*input] : nullptr);
        return operands;
    }

    // The results from position `first` on are those that no subgraph has supplied.
    void deriveResults(const Node& node, const Rule* rule, Values& results, std::size_t first) {
        const std::vector<const Value*> operands = operandsOf(node);
        Call call(node, operands, results);
        Value missing = applyRule(rule, call, latestBasis(operands));
        if (m_variablesChange && node.type == "READ_VARIABLE")
            missing =
                unknownValue(Obstacle::Data, blame(node, "a variable is assigned another shape"), Provenance::Resized);
        for (Value& result : std::span(results).subspan(std::min(first, results.size()))) {
            result.provenance = missing.provenance;
            if (result.shape) continue;
            result.obstacle = missing.obstacle;
            result.cause =
                missing.cause.empty() ? blame(node, "there is no shape rule for this result") : missing.cause;
        }
    }

    void runNode(const Node& node) {
        ++m_nodesRun;
        Values results = node.subgraphs.empty() ? Values() : runSubgraphs(node);
        if (node.outputs.empty()) {
            if (node.type == "ASSIGN_VARIABLE") noteAssignment(node);
            return;
        }
        const std::size_t fromSubgraphs = results.size();
        results.resize(node.outputs.size());
        for (std::size_t index = 0; index < results.size(); ++index) {
            if (node.outputs[index]) results[index].type = m_program.tensors[*node.outputs[index]].type;
        }
        const Rule* rule = findRule(node);
        deriveResults(node, rule, results, fromSubgraphs);
        const ShapePriority priority = rule ? rule->priority : ShapePriority::File;
        for (std::size_t index = 0; index < results.size(); ++index) {
            if (node.outputs[index]) define(*node.outputs[index], std::move(results[index]), priority);
        }
    }

    const Program& m_program;
    const GivenTensors& m_given;
    bool m_variablesChange;
    bool m_resizesAVariable = false;
    Shapes m_shapes;
    IdVector<TensorId, bool> m_isWritten;
    std::map<TensorId, Value> m_largest;  // The largest earlier value of each tensor that was written again.
    std::size_t m_nodesRun = 0;
};

}  // namespace

Shapes inferShapes(const Program& program, const GivenTensors& given) {
    Inference inference(program, given, false);
    // The next run of the model reads what this one assigned.
    return inference.resizesAVariable() ? Inference(program, given, true).takeShapes() : inference.takeShapes();
}

}  // namespace stowage::tflite
