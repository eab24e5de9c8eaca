#include "ui/graph/wiring.h"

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

// The tensor whose wire each tensor travels on: a view's owner, and for a region's result the output it stands for.
IdVector<TensorId, TensorId> carriersOf(const LoweredGraph& graph) {
    const auto aliases = resolveViews(graph);
    IdVector<TensorId, TensorId> carriers;
    for (const TensorId tensor : graph.tensors.ids()) carriers.append(aliases ? (*aliases)[tensor].owner : tensor);
    for (const OpId id : graph.ops.ids()) {
        const Op& op = graph.ops[id];
        for (const Scope scope : scopesOf(graph, id)) {
            if (op.control == Control::Loop && scope.region + 1 != op.regions.size()) continue;
            const auto results = graph.resultsOf(scope);
            for (std::size_t i = 0; i < std::min(results.size(), op.outputs.size()); ++i)
                carriers[results[i]] = carriers[op.outputs[i]];
        }
    }
    // The views of a result follow it.
    for (TensorId& carrier : carriers) carrier = carriers[carrier];
    return carriers;
}

class Tracer {
public:
    explicit Tracer(const Problem& problem) : m_problem(problem), m_carriers(carriersOf(problem.graph)) {
        m_wiring.wireOf.resize(m_carriers.size());
        m_wiring.wiresAt.resize(problem.graph.ops.size());
    }

    Wiring run() && {
        const LoweredGraph& graph = m_problem.graph;
        for (const OpId id : graph.ops.ids()) {
            if (!graph.ops[id].regions.empty()) {
                traceControl(id);
                continue;
            }
            if (makesOnlyConstants(graph, graph.ops[id])) {
                m_wiring.asides.push_back(id);
                continue;
            }
            for (const TensorId input : graph.ops[id].inputs) touch(id, input, &Tap::reads);
            for (const TensorId output : graph.ops[id].outputs) touch(id, output, &Tap::writes);
        }
        for (const TensorId tensor : graph.tensors.ids()) {
            const auto wire = m_wiring.wireOf[tensor] = m_wiring.wireOf[m_carriers[tensor]];
            if (wire && graph.tensors[tensor].role == Role::Output) m_wiring.wires[*wire].isOutput = true;
        }
        markTiles();
        return std::move(m_wiring);
    }

private:
    // What its regions read and write is wired straight to the ops there. The op itself keeps the rest, such as a
    // predicate, and is where carried values come back in.
    void traceControl(OpId id) {
        const Op& op = m_problem.graph.ops[id];
        const Lifetime inside{stepOf(id) + 1, spanOf(m_problem.graph, id).last};
        for (const TensorId input : op.inputs) {
            if (!anyWithin(m_problem.usage.readers(input), inside)) touch(id, input, &Tap::reads);
        }
        for (const Carry& carry : op.regions.back().carries) {
            if (anyWithin(m_problem.usage.readers(carry.to), {0, stepOf(id)})) touch(id, carry.to, &Tap::reads);
            touch(id, carry.to, &Tap::writes);
        }
        for (const TensorId tested : op.regions.front().condition) {
            if (m_wiring.wireOf[m_carriers[tested]]) touch(id, tested, &Tap::reads);
        }
        if (!m_problem.graph.resultsOf({id, 0}).empty()) return;
        for (const TensorId output : op.outputs) {
            if (!anyWithin(m_problem.usage.writers(output), inside)) touch(id, output, &Tap::writes);
        }
    }

    void touch(OpId op, TensorId operand, bool Tap::* use) {
        const TensorId carrier = m_carriers[operand];
        std::optional<WireId>& wire = m_wiring.wireOf[carrier];
        if (!wire) {
            const Tensor& tensor = m_problem.graph.tensors[carrier];
            if (use == &Tap::reads && (tensor.role == Role::Constant || tensor.role == Role::State)) return;
            wire = m_wiring.wires.append({.tensor = carrier, .bytes = sizeOf(tensor).value_or(0)});
            m_wiring.heaviest = std::max(m_wiring.heaviest, m_wiring.wires[*wire].bytes);
        }
        std::vector<Tap>& taps = m_wiring.wires[*wire].taps;
        if (taps.empty() || taps.back().step != stepOf(op)) {
            taps.push_back({.step = stepOf(op)});
            m_wiring.wiresAt[op].push_back(*wire);
        }
        taps.back().*use = true;
    }

    void markTiles() {
        for (const FusionGroup& group : m_problem.fusion.groups) {
            for (const TensorId tensor : group.intermediates) {
                if (const auto wire = m_wiring.wireOf[tensor]) m_wiring.wires[*wire].tile = group.tileOf.at(tensor);
            }
        }
    }

    const Problem& m_problem;
    IdVector<TensorId, TensorId> m_carriers;
    Wiring m_wiring;
};

}  // namespace

const Tap* Wire::tapAt(Step step) const {
    const auto tap = std::ranges::lower_bound(taps, step, {}, &Tap::step);
    return tap != taps.end() && tap->step == step ? &*tap : nullptr;
}

Wiring traceWires(const Problem& problem) {
    return Tracer(problem).run();
}

}  // namespace stowage::ui
