#include "ui/graph/dataflow.h"

#include "core/model/nesting.h"

namespace stowage::ui {
namespace {

bool anyWithin(std::span<const OpId> ops, Lifetime steps) {
    const auto op = std::ranges::lower_bound(ops, steps.first, {}, stepOf);
    return op != ops.end() && stepOf(*op) <= steps.last;
}

bool makesOnlyConstants(const LoweredGraph& graph, const Op& op) {
    return !op.outputs.empty() &&
           std::ranges::all_of(op.outputs, [&](TensorId id) { return graph.tensors[id].role == Role::Constant; });
}

// A view is drawn on its owner's edge, and a region's result on the edge of the output that it becomes.
IdVector<TensorId, TensorId> representativesOf(const LoweredGraph& graph) {
    const auto aliases = resolveViews(graph);
    IdVector<TensorId, TensorId> representatives;
    for (const TensorId tensor : graph.tensors.ids())
        representatives.append(aliases ? (*aliases)[tensor].owner : tensor);
    for (const OpId id : graph.ops.ids()) {
        const Op& op = graph.ops[id];
        for (const Scope scope : scopesOf(graph, id)) {
            if (op.control == Control::Loop && scope.region + 1 != op.regions.size()) continue;
            const auto results = graph.resultsOf(scope);
            for (std::size_t i = 0; i < std::min(results.size(), op.outputs.size()); ++i)
                representatives[results[i]] = representatives[op.outputs[i]];
        }
    }
    // The views of a result follow it.
    for (TensorId& representative : representatives) representative = representatives[representative];
    return representatives;
}

class DataflowBuilder {
public:
    explicit DataflowBuilder(const Problem& problem)
        : m_problem(problem), m_representatives(representativesOf(problem.graph)) {
        m_dataflow.edgeOf.resize(m_representatives.size());
        m_dataflow.edgesAt.resize(problem.graph.ops.size());
    }

    Dataflow run() && {
        const LoweredGraph& graph = m_problem.graph;
        for (const OpId id : graph.ops.ids()) {
            if (!graph.ops[id].regions.empty()) {
                connectControl(id);
                continue;
            }
            if (makesOnlyConstants(graph, graph.ops[id])) {
                m_dataflow.constantOps.push_back(id);
                continue;
            }
            for (const TensorId input : graph.ops[id].inputs) addPort(id, input, &Port::reads);
            for (const TensorId output : graph.ops[id].outputs) addPort(id, output, &Port::writes);
        }
        for (const TensorId tensor : graph.tensors.ids()) {
            const auto edge = m_dataflow.edgeOf[m_representatives[tensor]];
            m_dataflow.edgeOf[tensor] = edge;
            if (edge && graph.tensors[tensor].role == Role::Output) m_dataflow.edges[*edge].isOutput = true;
        }
        markTiles();
        return std::move(m_dataflow);
    }

private:
    // What the regions of a loop or a choice read and write is connected straight to the ops inside. The op itself
    // keeps the rest, such as a predicate, and is where carried values come back in.
    void connectControl(OpId id) {
        const Op& op = m_problem.graph.ops[id];
        const Lifetime inside{stepOf(id) + 1, spanOf(m_problem.graph, id).last};
        for (const TensorId input : op.inputs) {
            if (!anyWithin(m_problem.usage.readers(input), inside)) addPort(id, input, &Port::reads);
        }
        for (const Carry& carry : op.regions.back().carries) {
            if (anyWithin(m_problem.usage.readers(carry.to), {0, stepOf(id)})) addPort(id, carry.to, &Port::reads);
            addPort(id, carry.to, &Port::writes);
        }
        for (const TensorId tested : op.regions.front().condition) {
            if (m_dataflow.edgeOf[m_representatives[tested]]) addPort(id, tested, &Port::reads);
        }
        if (!m_problem.graph.resultsOf({id, 0}).empty()) return;
        for (const TensorId output : op.outputs) {
            if (!anyWithin(m_problem.usage.writers(output), inside)) addPort(id, output, &Port::writes);
        }
    }

    void addPort(OpId op, TensorId operand, bool Port::* use) {
        const TensorId representative = m_representatives[operand];
        std::optional<EdgeId>& edge = m_dataflow.edgeOf[representative];
        if (!edge) {
            const Tensor& tensor = m_problem.graph.tensors[representative];
            if (use == &Port::reads && (tensor.role == Role::Constant || tensor.role == Role::State)) return;
            edge = m_dataflow.edges.append({.tensor = representative, .bytes = sizeOf(tensor).value_or(0)});
            m_dataflow.largestBytes = std::max(m_dataflow.largestBytes, m_dataflow.edges[*edge].bytes);
        }
        std::vector<Port>& ports = m_dataflow.edges[*edge].ports;
        if (ports.empty() || ports.back().step != stepOf(op)) {
            ports.push_back({.step = stepOf(op)});
            m_dataflow.edgesAt[op].push_back(*edge);
        }
        ports.back().*use = true;
    }

    void markTiles() {
        for (const FusionGroup& group : m_problem.fusion.groups) {
            for (const TensorId tensor : group.intermediates) {
                if (const auto edge = m_dataflow.edgeOf[tensor]) m_dataflow.edges[*edge].tile = group.tileOf.at(tensor);
            }
        }
    }

    const Problem& m_problem;
    IdVector<TensorId, TensorId> m_representatives;
    Dataflow m_dataflow;
};

}  // namespace

const Port* Edge::portAt(Step step) const {
    const auto port = std::ranges::lower_bound(ports, step, {}, &Port::step);
    return port != ports.end() && port->step == step ? &*port : nullptr;
}

Dataflow findDataflow(const Problem& problem) {
    return DataflowBuilder(problem).run();
}

}  // namespace stowage::ui
