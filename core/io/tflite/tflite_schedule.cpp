#include "core/io/tflite/tflite_schedule.h"

#include "core/io/tflite/tflite_reuse.h"
#include "core/lower/lifetime_rules.h"
#include "core/model/name_table.h"

namespace stowage::tflite {
namespace {

// Scope 0 is when the inputs are set and scope 1 is the first operator. The runtime gives -1 to an unused tensor.
constexpr Step neverUsed = -1;

class ScopeWalk {
public:
    ScopeWalk(const Program& program, Document& document)
        : m_program(program), m_document(document), m_scopes(document.tensors.size(), {neverUsed, neverUsed}) {
        visit(0);
    }

    const IdVector<TensorId, Lifetime>& scopes() const { return m_scopes; }

private:
    Step scope() const { return static_cast<Step>(m_document.ops.size()); }

    void create(std::span<const TensorId> tensors) {
        for (const TensorId tensor : tensors) {
            if (m_scopes[tensor].first == neverUsed) m_scopes[tensor].first = scope();
        }
    }

    void use(std::span<const TensorId> tensors) {
        for (const TensorId tensor : tensors) m_scopes[tensor].last = scope();
    }

    void visit(std::size_t index) {
        const Graph& graph = m_program.graphs[index];
        if (graph.isCalled)
            addOp(m_document, {.name = fmt::format("enter subgraph {}", index),
                               .type = "ENTER",
                               .outputs = graph.inputs,
                               .barrier = true});
        create(graph.inputs);
        use(graph.inputs);
        for (const Node& node : graph.nodes) visitOperator(graph, node);
        create(graph.outputs);
        use(graph.outputs);
    }

    void visitOperator(const Graph& graph, const Node& node) {
        Op op{
            .name = node.name, .type = node.type, .inputs = presentIn(node.inputs), .outputs = presentIn(node.outputs)};
        op.barrier = graph.isCalled || !node.subgraphs.empty();
        markReuse(op);
        // No op shows that the caller of a subgraph reads its results, so the reuse passes must not touch them.
        if (graph.isCalled && (std::ranges::find_first_of(op.inputs, graph.outputs) != op.inputs.end())) {
            op.inPlace = InPlace::No;
            op.fusion.reset();
        }
        // This kernel points its result at storage of its own.
        if (node.type == "VAR_HANDLE") {
            for (const TensorId handle : op.outputs) m_document.tensors.edit(handle).role = Role::State;
        }
        addOp(m_document, op);
        create(op.outputs);
        for (const std::size_t index : node.subgraphs) visit(index);
        use(op.inputs);
        use(op.outputs);
    }

    const Program& m_program;
    Document& m_document;
    IdVector<TensorId, Lifetime> m_scopes;
};

bool isPlanned(const stowage::Tensor& tensor) {
    return tensor.role != Role::Constant && tensor.role != Role::State;
}

// Normally scopes -1, 0 and 1 can all be step 0. A tensor that ends before scope 1 would then overlap others that
// it does not overlap in the runtime, so in such a model scopes -1 and 0 get steps of their own.
bool addLeadingStepsIfNeeded(const Program& program, Document& document, const IdVector<TensorId, Lifetime>& scopes) {
    bool needed = false;
    for (const TensorId id : document.tensors.ids()) {
        const stowage::Tensor& tensor = document.tensors[id];
        needed = needed || (isPlanned(tensor) && tensor.size > 0 && scopes[id].last < 1);
    }
    if (!needed) return false;
    const auto operators = std::exchange(document.ops, {});
    addOp(document, {.name = "before the run", .type = "UNUSED", .barrier = true});
    addOp(document,
          {.name = "set the inputs", .type = "INPUT", .outputs = program.graphs.front().inputs, .barrier = true});
    for (const Op& op : operators) addOp(document, op);
    return true;
}

}  // namespace

void schedule(const Program& program, ImportedDocument& import) {
    Document& document = import.document;
    const ScopeWalk walk(program, document);
    const bool leadingSteps = addLeadingStepsIfNeeded(program, document, walk.scopes());
    if (leadingSteps)
        import.warnings.emplace_back(
            "some tensors are used by no operator that runs. TFLite Micro plans them all the same, before the first "
            "operator, which is therefore step 2");
    makeNamesUnique(document.ops);

    const auto stepAt = [&](Step scope) { return leadingSteps ? scope + 1 : std::max<Step>(scope - 1, 0); };
    const Document derived = document;
    const Usage usage(derived);
    const Aliases aliases = orReject(resolveViews(derived));
    const LifetimeRules rules(derived, usage, aliases, derived.options.ioInForce());
    for (const TensorId id : document.tensors.ids()) {
        if (!isPlanned(derived.tensors[id])) continue;
        const Lifetime life{stepAt(walk.scopes()[id].first), stepAt(walk.scopes()[id].last)};
        if (rules.inForce(id) == life) continue;
        document.tensors.edit(id).first = life.first;
        document.tensors.edit(id).last = life.last;
    }
}

}  // namespace stowage::tflite
