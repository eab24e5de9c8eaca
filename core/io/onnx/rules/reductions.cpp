// Operators that shorten or remove axes by combining their elements.
#include "core/io/onnx/rules.h"

#include <cmath>
#include <numeric>

namespace stowage::onnx {
namespace {

// No axes at all means every axis.
void reduceAlong(Call& call, const Integers& axes) {
    const Shape& from = call.shape(0);
    std::vector<bool> reduced(from.size(), axes.empty());
    for (const std::int64_t axis : axes) reduced[call.axis(0, axis)] = true;
    Shape& shape = call.out().shape.emplace();
    for (std::size_t axis = 0; axis < from.size(); ++axis) {
        if (!reduced[axis] || call.integer("keepdims", 1) != 0) shape.push_back(reduced[axis] ? 1 : from[axis]);
    }
}

void reduce(Call& call) {
    const bool noAxes = call.has(1) && product(call.shape(1)) == 0;
    const Integers axes = noAxes ? Integers() : call.integersFrom("axes", 1);
    if (axes.empty() && call.integer("noop_with_empty_axes", 0) != 0) {
        copyInputShape(call);
    } else {
        reduceAlong(call, axes);
    }
}

// A shape is only ever reduced to one number, such as its product.
template <auto combine>
void reduceAndFold(Call& call) {
    reduce(call);
    const auto& numbers = call.in(0).numbers;
    if (!numbers || numbers->empty() || product(*call.out().shape) != 1) return;
    const auto step = [](Number a, Number b) { return a.isNan() || b.isNan() ? unknownNumber : combine(a, b); };
    call.fold([&](const Integers& /*at*/) {
        return std::accumulate(numbers->begin() + 1, numbers->end(), numbers->front(), step);
    });
}

void argMinMax(Call& call) {
    call.out().type = Type::Int64;
    reduceAlong(call, {call.integer("axis", 0)});
}

void topK(Call& call) {
    call.out(1).type = Type::Int64;
    Shape shape = call.shape(0);
    shape[call.axis(0, call.integer("axis", -1))] = call.has(1) ? call.lengthIn(1) : call.integer("k");
    call.out().shape = call.out(1).shape = shape;
}

void loss(Call& call) {
    call.out(1).shape = call.in(0).shape;
    call.out().shape = call.text("reduction", "mean") == "none" ? call.shape(1) : Shape();
}

void termFrequencies(Call& call) {
    const Integers indexes = call.integers("ngram_indexes");
    call.out().type = Type::Float;
    call.out().shape = joined(axesOf(call.shape(0), 0, -1), {indexes.empty() ? 0 : Dim(std::ranges::max(indexes)) + 1});
}

constexpr auto reductionTable = std::to_array<Rule>({
    {"ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMean ReduceSumSquare", reduce},
    {"ReduceMax", reduceAndFold<std::ranges::max>},
    {"ReduceMin", reduceAndFold<std::ranges::min>},
    {"ReduceProd", reduceAndFold<std::multiplies{}>},
    {"ReduceSum", reduceAndFold<std::plus{}>},
    {"ArgMax ArgMin", argMinMax},
    {"TopK", topK},
    {"Det", [](Call& call) { call.out().shape = axesOf(call.shape(0), 0, -2); }},
    {"NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss", loss},
    {"TfIdfVectorizer", termFrequencies},
});

}  // namespace

std::span<const Rule> reductionRules() {
    return reductionTable;
}

}  // namespace stowage::onnx
