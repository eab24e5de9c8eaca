#include "core/io/onnx/program.h"

#include "core/base/expression.h"
#include "core/io/onnx/node_order.h"
#include "core/io/onnx/rules.h"
#include "core/io/reader.h"

#include <set>
#include <unordered_map>

namespace stowage::onnx {
namespace {

// Gets "encoder.layer.0" from "['', 'encoder', 'encoder.layer.0', 'add_3']", or from "/encoder/layer.0/Add".
std::string moduleOf(const proto::Node& node) {
    if (const std::size_t end = node.scopes.rfind("', '"); end != std::string::npos && end > 0) {
        const std::size_t begin = node.scopes.rfind('\'', end - 1) + 1;
        return node.scopes.substr(begin, end - begin);
    }
    const std::size_t end = node.name.rfind('/');
    const std::size_t begin = node.name.find_first_not_of('/');
    if (end == std::string::npos || begin > end) return {};
    std::string module = node.name.substr(begin, end - begin);
    std::ranges::replace(module, '/', '.');
    return module;
}

// The names that a node can see. A function sees only its own.
struct NameScope {
    const NameScope* outer = nullptr;
    std::unordered_map<std::string, std::optional<SymbolId>> symbols;
    std::unordered_map<std::string, std::vector<proto::DeclaredType>> declared;
    const proto::Opsets* opsets = nullptr;
    std::vector<proto::Attribute> arguments;  // The attributes passed to the enclosing function.
    std::string prefix;
    int depth = 0;

    void declare(const proto::Graph& graph) {
        for (const auto* infos : {&graph.inputs, &graph.outputs, &graph.others}) {
            for (const proto::ValueInfo& info : *infos) declared[info.name].push_back(info.type);
        }
    }

    void addDeclaredTypes(const std::string& name, Symbol& symbol) const {
        if (const auto found = declared.find(name); found != declared.end())
            symbol.declared.insert(symbol.declared.begin(), found->second.begin(), found->second.end());
    }

    std::optional<SymbolId> find(const std::string& name) const {
        if (const auto found = symbols.find(name); found != symbols.end()) return found->second;
        if (!outer && !name.empty()) reject("there is no tensor {}", inQuotes(name));
        return outer ? outer->find(name) : std::nullopt;
    }
};

class Linker {
public:
    Linker(const proto::Model& model, const ReadContext& context)
        : m_model(model), m_progress(context, model.graph.nodes.size()) {}

    Program run() {
        if (nodesIn(m_model.graph, 0) > maxOps)
            reject("with its functions written out, it is beyond the limit of {}", counted(maxOps, "op"));
        m_program.main = linkBody(m_model.graph, {.opsets = &m_model.opsets});
        for (const SymbolId input : m_program.main.inputs) nameSymbolicAxes(m_program.symbols[input]);
        noteChannelBlockSize(m_program);
        if (m_reordered)
            m_program.warnings.emplace_back(
                "some nodes stood before those that they read from, and were moved after them");
        return std::move(m_program);
    }

private:
    const proto::Function* functionOf(const proto::Node& node) const {
        const auto found = m_model.functions.find({node.domain, node.type, node.overload});
        return found == m_model.functions.end() ? nullptr : &found->second;
    }

    std::size_t nodesIn(const proto::Graph& graph, int depth) {
        if (const auto known = m_counts.find(&graph); known != m_counts.end()) return known->second;
        if (depth > maxNesting)
            reject("its functions call themselves, or are nested beyond the limit of {} levels", maxNesting);
        std::size_t count = 0;
        for (const proto::Node& node : graph.nodes) {
            const proto::Function* function = functionOf(node);
            count += 1 + (function ? nodesIn(function->graph, depth + 1) : 0);
            for (const proto::Attribute& attribute : node.attributes)
                count += attribute.graph ? nodesIn(*attribute.graph, depth + 1) : 0;
        }
        return m_counts[&graph] = std::min(count, maxOps + 1);
    }

    // An input's axis that has no name is called after the input, so that it can be bound.
    void nameSymbolicAxes(Symbol& input) {
        const auto hasAxes = [](const proto::DeclaredType& type) { return type.axes.has_value(); };
        const auto declared = std::ranges::find_if(input.declared, hasAxes);
        if (declared == input.declared.end()) return;
        // Later descriptions of an input are dropped, since they may date from before its lengths were made symbolic.
        input.declared.erase(declared + 1, input.declared.end());
        std::vector<std::string>& axes = *declared->axes;
        std::vector<std::string>& dimensions = m_program.dimensions;
        for (std::size_t index = 0; index < axes.size(); ++index) {
            std::string& axis = axes[index];
            if (axis.empty() || axis == "?" || axis == "-1" || axis == "None")
                axis = fmt::format("{}:{}", input.name, index);
            // People write "batch-size", and exporters write "seq - 1".
            const bool hyphenated =
                axis.find('-') != std::string::npos && axis.find_first_of(" +*/(0123456789") == std::string::npos;
            const auto names = hyphenated || axis.find(':') != std::string::npos ? std::nullopt : namesIn(axis);
            for (const std::string& name : names.value_or(std::vector{axis})) {
                if (std::ranges::find(dimensions, name) == dimensions.end()) dimensions.push_back(name);
            }
        }
    }

    SymbolId define(NameScope& names, const std::string& name, Symbol symbol) {
        if (m_program.symbols.size() >= maxTensors) reject("the limit is {}", counted(maxTensors, "tensor"));
        symbol.name = names.prefix + name;
        symbol.topLevel = names.depth == 0;
        names.addDeclaredTypes(name, symbol);
        const SymbolId id = m_program.symbols.append(std::move(symbol));
        if (!names.symbols.emplace(name, id).second) reject("tensor {} is defined twice", inQuotes(name));
        return id;
    }

    Body linkBody(const proto::Graph& graph, NameScope names) {
        Body body{.firstSymbol = static_cast<SymbolId>(m_program.symbols.size())};
        names.declare(graph);
        // Of several initializers with one name, ONNX Runtime takes the last.
        std::unordered_map<std::string_view, const proto::Tensor*> initializers;
        for (const proto::Tensor& tensor : graph.initializers) initializers[tensor.name] = &tensor;
        for (const proto::ValueInfo& input : graph.inputs) {
            if (!initializers.contains(input.name)) body.inputs.push_back(define(names, input.name, {}));
        }
        for (const proto::Tensor& tensor : graph.initializers) {
            if (initializers.at(tensor.name) == &tensor)
                define(names, tensor.name, {.initializer = tensor.value, .constant = true});
        }
        linkNodes(graph, names, body.nodes);
        for (const proto::ValueInfo& output : graph.outputs) {
            const auto symbol = atPlace([] { return "outputs"; }, [&] { return names.find(output.name); });
            if (!symbol) reject("an output has no name");
            body.outputs.push_back(*symbol);
        }
        body.endSymbol = static_cast<SymbolId>(m_program.symbols.size());
        return body;
    }

    void linkNodes(const proto::Graph& graph, NameScope& names, std::vector<Node>& nodes) {
        if (names.depth > maxNesting) reject("it is nested beyond the limit of {} levels", maxNesting);
        const std::vector<const proto::Node*> order = topologicalOrder(graph);
        m_reordered = m_reordered || !std::ranges::is_sorted(order);
        for (const proto::Node* node : order) {
            m_progress.tick(m_program.main.nodes.size());
            const std::string name =
                node->name.empty() ? fmt::format("{}_{}", node->type, node - graph.nodes.data()) : node->name;
            atPlace([&] { return "node " + inQuotes(name); }, [&] { linkNode(*node, name, names, nodes); });
        }
    }

    void linkNode(const proto::Node& source, const std::string& name, NameScope& names, std::vector<Node>& nodes) {
        const auto opset = names.opsets->find(source.domain);
        Node node{.name = names.prefix + name,
                  .type = source.type,
                  .opset = opset == names.opsets->end() ? 1 : opset->second,
                  .rule = findRule(source.domain, source.type)};
        for (const std::string& input : source.inputs) node.inputs.push_back(names.find(input));
        for (const proto::Attribute& attribute : source.attributes) {
            const auto argument = std::ranges::find(names.arguments, attribute.reference, &proto::Attribute::name);
            if (!attribute.reference.empty() && argument == names.arguments.end()) continue;
            node.attributes.push_back(attribute.reference.empty() ? attribute : *argument);
            node.attributes.back().name = attribute.name;
        }
        if (const proto::Function* function = functionOf(source)) {
            inlineFunction(*function, source, node, names, nodes);
            return;
        }
        linkBodies(node, names);
        finish(std::move(node), source, names, nodes);
    }

    void linkBodies(Node& node, const NameScope& names) {
        std::ranges::stable_partition(node.attributes,
                                      [](const proto::Attribute& each) { return each.name == "then_branch"; });
        const auto first = static_cast<SymbolId>(m_program.symbols.size());
        std::set<SymbolId> read;
        for (proto::Attribute& attribute : node.attributes) {
            if (!attribute.graph) continue;
            const Body& body = node.bodies.emplace_back(linkBody(*attribute.graph, {.outer = &names,
                                                                                    .opsets = names.opsets,
                                                                                    .arguments = names.arguments,
                                                                                    .prefix = names.prefix,
                                                                                    .depth = names.depth + 1}));
            attribute.graph.reset();
            read.insert(body.outputs.begin(), body.outputs.end());
            for (const Node& inner : body.nodes) {
                read.insert(inner.captured.begin(), inner.captured.end());
                for (const auto input : inner.inputs) read.insert(input.value_or(first));
            }
        }
        node.captured.assign(read.begin(), read.lower_bound(first));
    }

    void finish(Node node, const proto::Node& source, NameScope& names, std::vector<Node>& nodes) {
        const auto isConstant = [&](std::optional<SymbolId> symbol) {
            return !symbol || m_program.symbols[*symbol].constant;
        };
        const bool repeatable = node.rule ? node.rule->kind != Rule::Kind::Random : !node.inputs.empty();
        node.constant = repeatable && std::ranges::all_of(node.inputs, isConstant) &&
                        std::ranges::all_of(node.captured, isConstant);
        const std::string module = moduleOf(source);
        for (const std::string& output : source.outputs) {
            std::optional<SymbolId>& symbol = node.outputs.emplace_back();
            if (!output.empty()) symbol = define(names, output, {.module = module, .constant = node.constant});
        }
        nodes.push_back(std::move(node));
    }

    // The function's results become the call's own, under the caller's names.
    void inlineFunction(const proto::Function& function, const proto::Node& source, const Node& call, NameScope& names,
                        std::vector<Node>& nodes) {
        NameScope inside{.opsets = function.opsets.empty() ? names.opsets : &function.opsets,
                         .arguments = call.attributes,
                         .prefix = call.name + '/',
                         .depth = names.depth + 1};
        inside.declare(function.graph);
        inside.arguments.insert(inside.arguments.end(), function.defaults.begin(), function.defaults.end());
        for (std::size_t index = 0; index < function.graph.inputs.size(); ++index)
            inside.symbols[function.graph.inputs[index].name] =
                index < call.inputs.size() ? call.inputs[index] : std::nullopt;
        const auto first = static_cast<SymbolId>(m_program.symbols.size());
        linkNodes(function.graph, inside, nodes);
        if (source.outputs.size() > function.graph.outputs.size()) reject("it has more outputs than its function");
        std::set<SymbolId> renamed;
        for (std::size_t index = 0; index < source.outputs.size(); ++index) {
            const std::string& output = source.outputs[index];
            if (output.empty()) continue;
            const auto result = inside.find(function.graph.outputs[index].name);
            if (result < first || !renamed.insert(*result).second) {
                finish({.name = call.name, .type = "Identity", .rule = findRule("", "Identity"), .inputs = {result}},
                       {.outputs = {output}}, names, nodes);
                continue;
            }
            Symbol& symbol = m_program.symbols[*result];
            symbol.name = names.prefix + output;
            symbol.topLevel = names.depth == 0;
            names.addDeclaredTypes(output, symbol);
            if (!names.symbols.emplace(output, result).second) reject("tensor {} is defined twice", inQuotes(output));
        }
        for (std::size_t index = indexOf(first); index < m_program.symbols.size(); ++index) {
            std::string& module = m_program.symbols[static_cast<SymbolId>(index)].module;
            if (module.empty()) module = call.name;
        }
    }

    const proto::Model& m_model;
    ReadProgress m_progress;
    Program m_program;
    std::map<const proto::Graph*, std::size_t> m_counts;
    bool m_reordered = false;
};

}  // namespace

Program link(const proto::Model& model, const ReadContext& context) {
    return Linker(model, context).run();
}

}  // namespace stowage::onnx
