#include "core/io/onnx/inference.h"

#include "core/io/onnx/rules.h"
#include "core/io/onnx/stated_sizes.h"
#include "core/io/reader.h"

namespace stowage::onnx {
namespace {

constexpr std::size_t maxRank = 64;

bool isFullyKnown(const Value& value) {
    if (!bytesOf(value) || value.sizeBound) return false;
    // A tensor that may hold a shape must have known elements too, since other tensors' sizes may depend on them.
    const bool couldBeAShape =
        value.shape && value.shape->size() <= 1 && isInteger(value.type) && *bytesOf(value) <= 8 * Bytes{maxRank};
    return !couldBeAShape || (value.numbers && std::ranges::none_of(*value.numbers, &Number::isNan));
}

std::string describeOp(const Node& node) {
    return fmt::format("op {} ({})", inQuotes(node.name), printable(node.type));
}

// Says whether the node's first result has as many elements as its first input, whatever their shapes are.
bool keepsElementCount(const Node& node) {
    using Kind = Rule::Kind;
    if (!node.rule) return false;
    if (node.rule->kind == Kind::ElementWise) return node.inputs.size() == 1;
    return node.rule->kind == Kind::View || node.rule->kind == Kind::RowWise;
}

void inheritSize(const Call& call, Value& result) {
    if (!bytesOf(result) && keepsElementCount(call.node()) && call.has(0) && call.in(0).type == result.type)
        result.sizeBound = bytesOf(call.in(0));
}

void checkResult(const Value& value) {
    if (!value.shape) return;
    if (value.shape->size() > maxRank) throw ShapeMismatch(fmt::format("its result has more than {} axes", maxRank));
    if (std::ranges::any_of(*value.shape, [](Dim length) { return length && *length < 0; }))
        throw ShapeMismatch(fmt::format("its result would be {}", describe(*value.shape)));
}

bool isDataDependent(const Node& node) {
    return node.rule && node.rule->kind == Rule::Kind::DataDependent && !node.constant;
}

}  // namespace

Inference::Inference(const Program& program, const DimensionValues& dimensions, const GivenSymbols& given)
    : m_program(program),
      m_dimensions(dimensions),
      m_given(given),
      m_values(program.symbols.size()),
      m_budget(300'000 + 8 * program.symbols.size()) {
    try {
        for (const SymbolId id : program.symbols.ids()) {
            if (const auto& value = program.symbols[id].initializer)
                define(id, *value, "the file gives it no fixed size");
        }
        run(program.main, {});
    } catch (const std::overflow_error& error) {
        reject("{}", error.what());
    }
}

std::vector<Value> Inference::run(const Body& body, std::vector<Value> inputs) {
    inputs.resize(body.inputs.size());
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        const SymbolId symbol = body.inputs[index];
        // The file can state only one of the shapes that a loop-carried value goes through.
        const bool changesShape = inputs[index].varies && inputs[index].shape;
        if (!changesShape) applyDeclaredTypes(symbol, inputs[index]);
        define(symbol, inputs[index], inputs[index].whyUnknown);
        if (Value& value = *m_values[symbol]; value.whyUnknown.empty() && !bytesOf(value))
            value.whyUnknown =
                fmt::format("the file gives no fixed size for input {}", inQuotes(m_program.symbols[symbol].name));
    }
    for (const Node& node : body.nodes) runNode(node);
    std::vector<Value> outputs;
    outputs.reserve(body.outputs.size());
    for (const SymbolId output : body.outputs) outputs.push_back(m_values[output].value_or(Value()));
    return outputs;
}

void Inference::clearValues(const Body& body) {
    for (std::size_t index = indexOf(body.firstSymbol); index < indexOf(body.endSymbol); ++index) {
        if (!m_program.symbols[static_cast<SymbolId>(index)].initializer)
            m_values[static_cast<SymbolId>(index)].reset();
    }
}

std::vector<std::optional<Value>> Inference::valuesIn(const Body& body) const {
    const auto values =
        std::span(m_values).subspan(indexOf(body.firstSymbol), indexOf(body.endSymbol) - indexOf(body.firstSymbol));
    return {values.begin(), values.end()};
}

void Inference::restore(const Body& body, std::vector<std::optional<Value>> values) {
    std::ranges::move(values, std::span(m_values).subspan(indexOf(body.firstSymbol)).begin());
}

// Runs the node's rule, and returns the reason to give for any result that is still unknown.
std::string Inference::apply(Call& call) {
    const Node& node = call.node();
    const auto mismatched = [&](const std::string& reason) {
        for (std::size_t result = 0; result < call.resultCount(); ++result)
            call.out(result) = {.type = call.out(result).type};
        if (m_mismatches.empty()) m_firstMismatch = fmt::format("{} cannot run: {}", describeOp(node), reason);
        m_mismatches[&node] = reason;
        return reason;
    };
    try {
        if (node.rule && call.resultCount() > 0) {
            node.rule->infer(call);
        } else if (isControlFlow(node)) {
            inferControlFlow(*this, call);
        } else {
            for (std::size_t result = 0; result < call.resultCount(); ++result) call.out(result) = {};
            return "there is no shape rule for it, and the file states none";
        }
        for (std::size_t result = 0; result < call.resultCount(); ++result) checkResult(call.out(result));
    } catch (const ShapeUnknown& unknown) {
        return unknown.what();
    } catch (const ShapeMismatch& mismatch) {
        return mismatched(mismatch.what());
    } catch (const std::out_of_range&) {
        return mismatched("an input or an attribute has too few entries");
    } catch (const std::overflow_error& error) {
        reject("node {}: {}", inQuotes(node.name), error.what());
    }
    return "its size depends on the data";
}

const Value* Inference::findValue(std::optional<SymbolId> symbol) const {
    return symbol && m_values[*symbol] ? &*m_values[*symbol] : nullptr;
}

void Inference::runNode(const Node& node) {
    ++m_nodesRun;
    if (!isControlFlow(node)) runBodiesOnUnknownInputs(node);
    std::vector<const Value*> inputs(node.inputs.size());
    std::ranges::transform(node.inputs, inputs.begin(), [this](auto input) { return findValue(input); });
    std::string whyUnknown;
    bool varies = isDataDependent(node);
    for (const Value* value : inputs) {
        if (!value) continue;
        if (whyUnknown.empty()) whyUnknown = value->whyUnknown;
        varies |= value->varies && node.rule != nullptr;
    }
    Call call(node, std::move(inputs));

    const std::string own = apply(call);
    if (!call.assumption().empty()) m_assumptions.insert(call.assumption());
    std::vector<Value> results = call.takeResults();
    for (std::size_t index = 0; index < results.size(); ++index) {
        if (!node.outputs[index]) continue;
        const SymbolId symbol = *node.outputs[index];
        Value& result = results[index];
        result.varies |= varies;
        if (whyUnknown.empty()) whyUnknown = result.whyUnknown;
        // Unknown elements alone are not blamed on this node; only an unknown size is.
        const bool blamed = whyUnknown.empty() && (!bytesOf(result) || result.sizeBound);
        // The file's own shapes must not hide that a node cannot run.
        const bool canRun = !m_mismatches.contains(&node);
        if (canRun) applyDeclaredTypes(symbol, result);
        if (canRun && index == 0) inheritSize(call, result);
        assumeTypeOfGivenShape(symbol, call, result);
        const std::string reason = result.type == Type::String ? "strings have no fixed size" : own;
        define(symbol, std::move(result), blamed ? fmt::format("{}: {}", describeOp(node), reason) : whyUnknown);
    }
}

// An operator such as BeamSearch chooses the inputs of its bodies itself.
void Inference::runBodiesOnUnknownInputs(const Node& node) {
    for (const Body& body : node.bodies) {
        const Value input{.varies = true,
                          .whyUnknown = describeOp(node) + ": the shapes that it passes to its subgraphs are unknown"};
        run(body, std::vector(body.inputs.size(), input));
    }
}

// A shape that the user gives needs a type. Nearly all operators on floating-point numbers keep their input's.
void Inference::assumeTypeOfGivenShape(SymbolId symbol, const Call& call, Value& result) {
    const auto given = m_given.find(symbol);
    if (given == m_given.end() || !given->second.shape || !given->second.dtype.empty()) return;
    if (result.type != Type::Unknown || !call.has(0) || !isFloatingPoint(call.in(0).type)) return;
    result.type = call.in(0).type;
    m_assumptions.insert(
        fmt::format("the type of {} is unknown, and is taken as {} like its op's input; to state it, "
                    "write the shape as TYPE{}",
                    inQuotes(m_program.symbols[symbol].name), nameOf(result.type), formatGivenSize(given->second)));
}

void Inference::define(SymbolId symbol, Value value, const std::string& whyUnknown) {
    const auto given = m_given.find(symbol);
    if (given != m_given.end()) applyGiven(given->second, value);
    value.whyUnknown = whyUnknown;
    if (given != m_given.end() && !bytesOf(value))
        value.whyUnknown = fmt::format("{} has no type of a known size; give one, as in float32{}",
                                       inQuotes(m_program.symbols[symbol].name), formatGivenSize(given->second));
    if (isFullyKnown(value)) {
        value.whyUnknown.clear();
        value.varies = false;
    }
    m_values[symbol] = std::move(value);
}

// The file's declared types fill in what the rules left unknown. Where they differ the rules win, since declared
// shapes go stale when a model is edited.
void Inference::applyDeclaredTypes(SymbolId symbol, Value& value) {
    for (const proto::DeclaredType& declared : m_program.symbols[symbol].declared) {
        if (value.type == Type::Unknown) value.type = declared.type;
        value.isSequence = value.isSequence || declared.isSequence;
        if (!declared.axes || value.isSequence || declared.axes->size() > maxRank) continue;
        const Shape shape = declaredShape(*declared.axes, m_dimensions, value.varies);
        if (!value.shape) value.shape = Shape(shape.size());
        if (areCompatible(shape, *value.shape)) {
            std::ranges::transform(*value.shape, shape, value.shape->begin(), unifyDims);
        } else if (m_program.symbols[symbol].topLevel && m_given.empty()) {
            m_contradictions[symbol] = fmt::format("{} is {}, not {}", inQuotes(m_program.symbols[symbol].name),
                                                   describe(*value.shape), describe(shape));
        }
    }
}

std::vector<std::string> Inference::warnings() const {
    std::vector<std::string> warnings;
    if (!m_mismatches.empty()) {
        const std::string others =
            m_mismatches.size() > 1 ? fmt::format("; nor can {}", counted(m_mismatches.size() - 1, "other")) : "";
        warnings.push_back(fmt::format("with these dimensions, {}{}", m_firstMismatch, others));
    }
    if (!m_contradictions.empty())
        warnings.push_back(fmt::format("the shapes that the file states differ from those worked out for {}: {}",
                                       counted(m_contradictions.size(), "tensor"), m_contradictions.begin()->second));
    warnings.insert(warnings.end(), m_assumptions.begin(), m_assumptions.end());
    return warnings;
}

}  // namespace stowage::onnx
