#include "core/io/onnx/inference.h"

#include "core/base/expression.h"
#include "core/io/onnx/rules.h"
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

// A size in bytes settles the shape too, if only one length is unknown.
void applyGiven(const GivenSize& given, Value& value) {
    if (given.shape) value = {.type = value.type, .shape = Shape(given.shape->begin(), given.shape->end())};
    value.sizeBound = given.bytes;
    if (!given.bytes || !value.shape || std::ranges::count(*value.shape, Dim()) != 1 || bitsOf(value.type) == 0) return;
    Dim& open = *std::ranges::find(*value.shape, Dim());
    open = 1;
    if (const Dim others = product(*value.shape); others != 0)
        open = Dim(*given.bytes) * 8 / (others * bitsOf(value.type));
    value.sizeBound.reset();
    if (bytesOf(value) != given.bytes) value.sizeBound = given.bytes;
}

void checkResult(const Value& value) {
    if (!value.shape) return;
    if (value.shape->size() > maxRank) throw ShapeMismatch(fmt::format("its result has more than {} axes", maxRank));
    if (std::ranges::any_of(*value.shape, [](Dim length) { return length && *length < 0; }))
        throw ShapeMismatch(fmt::format("its result would be {}", describe(*value.shape)));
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
        applyDeclaredType(symbol, inputs[index]);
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
        if (m_mismatches.empty())
            m_firstMismatch =
                fmt::format("op {} ({}) cannot run: {}", inQuotes(node.name), printable(node.type), reason);
        m_mismatches[&node] = reason;
        return reason;
    };
    try {
        if (node.rule && call.resultCount() > 0) {
            node.rule->infer(call);
        } else if (!inferControlFlow(*this, call)) {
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
    return call.out().type == Type::String ? "strings have no fixed size" : "its size depends on the data";
}

void Inference::runNode(const Node& node) {
    ++m_nodesRun;
    std::vector<const Value*> inputs;
    std::string whyUnknown;
    for (const auto input : node.inputs) {
        inputs.push_back(input && m_values[*input] ? &*m_values[*input] : nullptr);
        if (whyUnknown.empty() && inputs.back()) whyUnknown = inputs.back()->whyUnknown;
    }
    Call call(node, std::move(inputs));

    const std::string own = apply(call);
    std::vector<Value> results = call.takeResults();
    for (std::size_t index = 0; index < results.size(); ++index) {
        if (!node.outputs[index]) continue;
        Value& result = results[index];
        if (!result.whyUnknown.empty() && whyUnknown.empty()) whyUnknown = result.whyUnknown;
        // Unknown elements alone are not blamed on this node; only an unknown size is.
        const bool blamed = whyUnknown.empty() && (!bytesOf(result) || result.sizeBound);
        // The file's own shapes must not hide that a node cannot run.
        if (!m_mismatches.contains(&node)) applyDeclaredType(*node.outputs[index], result);
        define(*node.outputs[index], std::move(result),
               blamed ? fmt::format("op {} ({}): {}", inQuotes(node.name), printable(node.type), own) : whyUnknown);
    }
}

void Inference::define(SymbolId symbol, Value value, const std::string& whyUnknown) {
    if (const auto given = m_given.find(symbol); given != m_given.end()) applyGiven(given->second, value);
    value.whyUnknown = isFullyKnown(value) ? "" : whyUnknown;
    m_values[symbol] = std::move(value);
}

Dim Inference::lengthOf(const std::string& axis) const {
    const auto lookup = [&](std::string_view name) {
        const auto found = m_dimensions.find(name);
        return found == m_dimensions.end() ? std::nullopt : std::optional(found->second);
    };
    if (const auto named = lookup(axis)) return *named;
    if (axis.size() > 18 && axis.find_first_not_of("0123456789") == std::string::npos) return maxBytes;
    const auto length = evaluate(axis, lookup);
    return length && *length >= 0 ? Dim(*length) : Dim();
}

// The file's declared type fills in what the rules left unknown. Where they differ the rules win, since declared
// shapes go stale when a model is edited.
void Inference::applyDeclaredType(SymbolId symbol, Value& value) {
    const proto::DeclaredType& declared = m_program.symbols[symbol].declared;
    if (value.type == Type::Unknown) value.type = declared.type;
    value.isSequence = value.isSequence || declared.isSequence;
    if (!declared.axes || value.isSequence || declared.axes->size() > maxRank) return;
    Shape shape;
    for (const std::string& axis : *declared.axes) shape.push_back(lengthOf(axis));
    if (!value.shape) value.shape = Shape(shape.size());
    if (std::ranges::equal(shape, *value.shape, [](Dim a, Dim b) { return !a || !b || a == b; })) {
        std::ranges::transform(*value.shape, shape, value.shape->begin(), unifyDims);
    } else if (m_program.symbols[symbol].topLevel && m_given.empty()) {
        m_contradictions[symbol] = fmt::format("{} is {}, not {}", inQuotes(m_program.symbols[symbol].name),
                                               describe(*value.shape), describe(shape));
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
    return warnings;
}

}  // namespace stowage::onnx
