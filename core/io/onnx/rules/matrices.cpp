// Matrix products, and the recurrent and attention layers that are built from them.
#include "core/io/onnx/rules.h"

#include <ranges>

namespace stowage::onnx {
namespace {

using Kind = Rule::Kind;

// The lengths of an Einsum's labels, and the axes that its ellipses stand for.
struct EinsumLabels {
    std::map<char, std::pair<Dim, int>> lengths;  // Each label's length and number of uses.
    Shape ellipsis;

    void read(std::string_view term, const Shape& shape) {
        const std::size_t dots = term.find("...");
        const std::int64_t covered = std::ssize(shape) - std::ssize(term) + (dots == std::string_view::npos ? 0 : 3);
        if (covered < 0 || (covered > 0 && dots == std::string_view::npos))
            throw ShapeMismatch("its equation does not match its inputs");
        std::int64_t axis = 0;
        for (std::size_t at = 0; at < term.size(); ++at) {
            if (at == dots) {
                ellipsis = broadcast(ellipsis, axesOf(shape, axis, axis + covered));
                axis += covered;
                at += 2;
                continue;
            }
            auto& [length, uses] = lengths.try_emplace(term[at], 1, 0).first->second;
            length = broadcast({length}, {shape[axis++]}).front();
            ++uses;
        }
    }
};

void einsum(Call& call) {
    std::string equation = call.text("equation");
    std::erase(equation, ' ');
    const std::size_t arrow = equation.find("->");
    EinsumLabels labels;
    std::string_view terms = std::string_view(equation).substr(0, arrow);
    for (std::size_t input = 0; input < call.inputCount(); ++input) {
        const std::size_t comma = std::min(terms.find(','), terms.size());
        labels.read(terms.substr(0, comma), call.shape(input));
        terms.remove_prefix(std::min(comma + 1, terms.size()));
    }
    std::string result = arrow == std::string::npos ? "..." : equation.substr(arrow + 2);
    for (const auto& [label, use] : labels.lengths) {
        if (arrow == std::string::npos && use.second == 1) result += label;
    }
    Shape shape;
    for (std::size_t at = 0; at < result.size(); at += result[at] == '.' ? 3 : 1)
        shape = joined(shape, result[at] == '.' ? labels.ellipsis : Shape{labels.lengths.at(result[at]).first});
    call.out().shape = std::move(shape);
}

// Returns [batch, heads, steps, head size], even for an input that has its heads packed into the last axis.
Shape byHeads(const Call& call, std::size_t input, std::string_view headCount) {
    if (call.shape(input).size() == 4) return call.shape(input);
    const Dim heads = call.integer(headCount);
    return {call.length(input, 0), heads, call.length(input, 1), call.length(input, 2) / heads};
}

void attention(Call& call) {
    call.out(2).type = call.in(2).type;
    const Shape query = byHeads(call, 0, "q_num_heads");
    const Shape key = byHeads(call, 1, "kv_num_heads");
    const Shape value = byHeads(call, 2, "kv_num_heads");
    const Dim steps = key[2] + (call.has(4) ? call.length(4, 2) : 0);
    const bool packed = call.shape(0).size() == 3;
    call.out().shape =
        packed ? Shape{query[0], query[2], query[1] * value[3]} : Shape{query[0], query[1], query[2], value[3]};
    call.out(1).shape = {key[0], key[1], steps, key[3]};
    call.out(2).shape = {value[0], value[1], steps, value[3]};
    call.out(3).shape = {query[0], query[1], query[2], steps};
}

// The result has a part for each query head or for each value head, whichever are more.
void linearAttention(Call& call) {
    if (call.has(3)) call.out(1).type = call.in(3).type;
    const Shape query = byHeads(call, 0, "q_num_heads");
    const Shape value = byHeads(call, 2, "kv_num_heads");
    const Dim heads = std::max(call.integer("q_num_heads"), call.integer("kv_num_heads"));
    call.out().shape = {query[0], query[2], heads * value[3]};
    if (!call.has(3) && call.integer("state_window", 0) != 0)
        throw ShapeUnknown("there is no shape rule for this layout of its state");
    call.out(1).shape = call.has(3) ? call.shape(3) : Shape{query[0], value[1], query[3], value[3]};
}

void recurrent(Call& call) {
    const Dim hidden = call.attribute("hidden_size") ? call.integer("hidden_size") : call.length(2, -1);
    const Dim directions = call.text("direction") == "bidirectional" ? 2 : 1;
    const Dim first = call.length(0, 0);
    const Dim second = call.length(0, 1);
    const bool batchFirst = call.integer("layout", 0) != 0;
    call.out().shape = batchFirst ? Shape{first, second, directions, hidden} : Shape{first, directions, second, hidden};
    call.out(1).shape = call.out(2).shape =
        batchFirst ? Shape{first, directions, hidden} : Shape{directions, second, hidden};
}

constexpr auto matrixTable = std::to_array<Rule>({
    {"MatMul", [](Call& call) { multiplyInto(call, call.in(0).type, 1); }, Kind::Kernel},
    {"MatMulInteger", [](Call& call) { multiplyInto(call, Type::Int32, 1); }, Kind::Kernel},
    {"QLinearMatMul", [](Call& call) { multiplyInto(call, call.in(7).type, 3); }, Kind::Kernel},
    {"Gemm", [](Call& call) { call.out().shape = gemmShape(call, 1); }, Kind::Kernel},
    {"Einsum", einsum, Kind::Kernel},
    {"GRU LSTM RNN", recurrent},
    {"Attention", attention},
    {"LinearAttention", linearAttention},
});

}  // namespace

Shape matrixProduct(Shape a, Shape b) {
    if (a.empty() || b.empty()) throw ShapeMismatch("it cannot multiply a scalar");
    unifyDims(a.back(), b[b.size() - std::min<std::size_t>(b.size(), 2)]);
    Shape shape = broadcast(axesOf(a, 0, -2), axesOf(b, 0, -2));
    if (a.size() > 1) shape.push_back(a[a.size() - 2]);
    if (b.size() > 1) shape.push_back(b.back());
    return shape;
}

Shape gemmShape(const Call& call, std::size_t b) {
    return {call.length(0, call.integer("transA", 0) != 0 ? 1 : 0),
            call.length(b, call.integer("transB", 0) != 0 ? 0 : 1)};
}

void multiplyInto(Call& call, Type type, std::size_t second) {
    call.out().type = type;
    call.out().shape = matrixProduct(call.shape(0), call.shape(second));
}

std::span<const Rule> matrixRules() {
    return matrixTable;
}

}  // namespace stowage::onnx
