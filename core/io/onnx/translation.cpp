#include "core/io/onnx/translation.h"

#include "core/io/onnx/rules.h"
#include "core/io/reader.h"
#include "core/model/name_table.h"

namespace stowage::onnx {
namespace {

void markReuse(const Node& node, Op& op) {
    using Kind = Rule::Kind;
    const Kind kind = node.rule ? node.rule->kind : Kind::Plain;
    op.view = kind == Kind::View;
    if (op.view || kind == Kind::ElementWise || kind == Kind::RowWise) op.inPlace = InPlace::Allowed;
    if (kind == Kind::ElementWise && op.outputs.size() == 1) op.fusion = FusionKind::Simple;
    if (kind == Kind::Kernel && op.outputs.size() == 1) op.fusion = FusionKind::Complex;
}

// How the inputs and outputs of a loop's body line up with those of its node.
struct LoopLayout {
    std::size_t firstCarriedInput = 0;
    std::size_t firstCarriedOutput = 0;
    std::size_t carried = 0;
};

std::optional<LoopLayout> loopLayoutOf(const Node& node) {
    if (node.bodies.size() != 1) return std::nullopt;
    const Body& body = node.bodies.front();
    const auto scanned = std::ranges::find(node.attributes, "num_scan_inputs", &proto::Attribute::name);
    LoopLayout layout;
    if (node.type == "Loop" && body.inputs.size() >= 2) layout = {2, 1, body.inputs.size() - 2};
    if (scanned != node.attributes.end() && !scanned->numbers.empty()) {
        const Number count = std::clamp<Number>(scanned->numbers.front(), 0, body.inputs.size());
        layout.carried = body.inputs.size() - static_cast<std::size_t>(*dimFrom(count));
    }
    if (body.outputs.size() < layout.firstCarriedOutput + std::max(layout.carried, node.outputs.size()))
        return std::nullopt;
    return layout;
}

class Translator {
public:
    explicit Translator(const Program& program) : m_program(program), m_tensors(program.symbols.size()) {}

    Document run() {
        // Top-level tensors come first, so that they keep their names if an inner tensor has the same.
        for (const SymbolId symbol : m_program.symbols.ids()) {
            if (m_program.symbols[symbol].topLevel) tensorOf(symbol, {});
        }
        for (const auto& [role, symbols] :
             {std::pair{Role::Output, &m_program.main.outputs}, {Role::Input, &m_program.main.inputs}}) {
            for (const SymbolId symbol : *symbols) {
                if (!m_program.symbols[symbol].constant) m_document.tensors.edit(*m_tensors[symbol]).role = role;
            }
        }
        for (const Node& node : m_program.main.nodes) addNode(node, {});
        makeNamesUnique(m_document.tensors);
        makeNamesUnique(m_document.ops);
        return std::move(m_document);
    }

private:
    TensorId tensorOf(SymbolId id, std::optional<Scope> scope) {
        if (m_tensors[id]) return *m_tensors[id];
        const Symbol& symbol = m_program.symbols[id];
        Tensor tensor{
            .name = symbol.name.empty() ? "tensor " + sourceOf(id) : symbol.name,
            .details = TensorDetails{
                .source = sourceOf(id), .module = symbol.module, .declaredIn = symbol.constant ? std::nullopt : scope}};
        if (symbol.constant) tensor.role = Role::Constant;
        m_tensors[id] = addTensor(m_document, std::move(tensor));
        return *m_tensors[id];
    }

    void addNode(const Node& node, std::optional<Scope> scope) {
        Op op{.name = node.name, .type = node.type};
        for (const auto& [symbols, operands] : {std::pair{&node.inputs, &op.inputs}, {&node.outputs, &op.outputs}}) {
            for (const auto symbol : *symbols) {
                if (symbol) operands->push_back(tensorOf(*symbol, scope));
            }
        }
        for (const SymbolId symbol : node.captured) op.inputs.push_back(tensorOf(symbol, scope));
        markReuse(node, op);
        const OpId id = addOp(m_document, std::move(op));
        if (node.constant) return;
        const auto givesAll = [&](const Body& body) {
            return body.outputs.size() >= node.outputs.size() && body.inputs.empty();
        };
        if (!isControlFlow(node)) {
            for (const Body& body : node.bodies) addOpaqueBody(id, node, body);
        } else if (node.type == "If" && !node.bodies.empty() && std::ranges::all_of(node.bodies, givesAll)) {
            for (const Body& branch : node.bodies) addBranch(id, node, branch);
        } else if (const auto layout = loopLayoutOf(node)) {
            addLoop(id, node, *layout);
        }
    }

    // A body's result is computed straight into its op's output, unless it already has a tensor.
    void bindResult(const Body& body, SymbolId result, TensorId output) {
        const bool madeInside = result >= body.firstSymbol && !m_program.symbols[result].constant &&
                                std::ranges::count(body.inputs, result) == 0;
        if (madeInside && !m_tensors[result]) m_tensors[result] = output;
    }

    void addStep(const Node& node, std::string_view type, std::vector<TensorId> inputs, std::vector<TensorId> outputs) {
        addOp(m_document, {.name = fmt::format("{}/{}", node.name, lowerCased(type)),
                           .type = std::string(type),
                           .inputs = std::move(inputs),
                           .outputs = std::move(outputs)});
    }

    void close(OpId id, Control control, Region region) {
        region.steps.last = static_cast<Step>(m_document.ops.size()) - 1;
        m_document.ops.edit(id).control = control;
        m_document.ops.edit(id).regions.push_back(std::move(region));
    }

    void addBranch(OpId id, const Node& node, const Body& branch) {
        const Scope scope{id, static_cast<std::uint32_t>(m_document.ops[id].regions.size())};
        const auto first = static_cast<Step>(m_document.ops.size());
        for (std::size_t index = 0; index < node.outputs.size(); ++index) {
            if (node.outputs[index]) bindResult(branch, branch.outputs[index], *m_tensors[*node.outputs[index]]);
        }
        for (const Node& inner : branch.nodes) addNode(inner, scope);
        for (std::size_t index = 0; index < node.outputs.size(); ++index) {
            if (!node.outputs[index]) continue;
            const TensorId result = tensorOf(branch.outputs[index], scope);
            if (result != m_tensors[*node.outputs[index]])
                addStep(node, "Copy", {result}, {*m_tensors[*node.outputs[index]]});
        }
        if (std::cmp_equal(first, m_document.ops.size())) addStep(node, "Pass", {}, {});
        close(id, Control::Choice, {.steps = {.first = first}});
    }

    // An operator such as BeamSearch runs one of its bodies at a time, so each is a branch of a choice. The operator
    // holds its own results and the body's inputs and outputs throughout.
    void addOpaqueBody(OpId id, const Node& node, const Body& body) {
        const Scope scope{id, static_cast<std::uint32_t>(m_document.ops[id].regions.size())};
        const auto first = static_cast<Step>(m_document.ops.size());
        std::vector<TensorId> held = m_document.ops[id].outputs;
        for (const SymbolId input : body.inputs) held.push_back(tensorOf(input, scope));
        addStep(node, "Next", {}, held);
        for (const Node& inner : body.nodes) addNode(inner, scope);
        for (const SymbolId output : body.outputs) held.push_back(tensorOf(output, scope));
        addStep(node, "Collect", std::move(held), {});
        close(id, Control::Choice, {.steps = {.first = first}});
    }

    // The body works on tensors of its own. A first step gives it the inputs that are not carried, and last ones put
    // its results where the op's outputs are.
    void addLoop(OpId id, const Node& node, const LoopLayout& layout) {
        const Body& body = node.bodies.front();
        const Scope scope{id, 0};
        Region region{.steps = {.first = stepOf(id) + 1}};
        std::vector<TensorId> fresh;
        for (std::size_t index = 0; index < body.inputs.size(); ++index) {
            const TensorId input = tensorOf(body.inputs[index], scope);
            if (index < layout.firstCarriedInput || index >= layout.firstCarriedInput + layout.carried)
                fresh.push_back(input);
        }
        for (std::size_t index = 0; index < std::min(layout.carried, node.outputs.size()); ++index) {
            if (node.outputs[index])
                bindResult(body, body.outputs[layout.firstCarriedOutput + index], *m_tensors[*node.outputs[index]]);
        }
        addStep(node, "Next", {}, std::move(fresh));
        for (const Node& inner : body.nodes) addNode(inner, scope);

        for (std::size_t index = 0; index < std::max(layout.carried, node.outputs.size()); ++index) {
            const TensorId result = tensorOf(body.outputs[layout.firstCarriedOutput + index], scope);
            std::optional<TensorId> output;
            if (index < node.outputs.size() && node.outputs[index]) output = m_tensors[*node.outputs[index]];
            if (output && output != result)
                addStep(node, index < layout.carried ? "Copy" : "Append", {result}, {*output});
            const bool isInput = std::ranges::count(body.inputs, body.outputs[layout.firstCarriedOutput + index]) > 0;
            if (index < layout.carried && (output || !isInput))
                region.carries.push_back(
                    {output.value_or(result), *m_tensors[body.inputs[layout.firstCarriedInput + index]]});
        }
        if (layout.firstCarriedOutput > 0) region.condition = {tensorOf(body.outputs.front(), scope)};
        close(id, Control::Loop, std::move(region));
    }

    const Program& m_program;
    Document m_document;
    IdVector<SymbolId, std::optional<TensorId>> m_tensors;
};

}  // namespace

Document translate(const Program& program) {
    return Translator(program).run();
}

std::string sourceOf(SymbolId symbol) {
    return std::to_string(indexOf(symbol));
}

}  // namespace stowage::onnx
