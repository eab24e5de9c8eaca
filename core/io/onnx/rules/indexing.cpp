// Operators that pick elements out, or put them in.
#include "core/io/onnx/rules.h"

#include <numeric>
#include <ranges>

namespace stowage::onnx {
namespace {

using Kind = Rule::Kind;

// Returns the first position that a slice takes, and how many it takes.
std::pair<Dim, Dim> sliceOf(Dim length, Dim start, Dim end, Dim step) {
    if (step == 0) throw ShapeMismatch("its step is 0");
    if (!length || !start || !end || !step) return {};
    const auto clamped = [&](Dim bound, std::int64_t least, std::int64_t most) {
        return std::max(std::min(*bound < 0 ? *bound + *length : *bound, most), least);
    };
    if (length == 0) return {0, 0};
    const bool forwards = *step > 0;
    const std::int64_t first = clamped(start, 0, forwards ? *length : *length - 1);
    // ONNX Runtime reads the largest integer as "to the end" in either direction.
    const bool isOpenEnded =
        end == std::numeric_limits<std::int32_t>::max() || end == std::numeric_limits<std::int64_t>::max();
    std::int64_t stop = forwards ? clamped(end, 0, *length) : clamped(end, -1, *length - 1);
    if (isOpenEnded && !forwards) stop = -1;
    return {first, std::max<std::int64_t>(*divideUp(stop - first, step), 0)};
}

void slice(Call& call) {
    const auto bounds = [&](std::string_view name, std::size_t input) {
        const Integers declared = call.integers(name);
        return call.has(input) ? call.lengthsIn(input) : Shape(declared.begin(), declared.end());
    };
    call.out().shape = Shape(call.shape(0).size());
    const Shape starts = bounds("starts", 1);
    const Shape ends = bounds("ends", 2);
    const Shape steps = call.has(4) ? call.lengthsIn(4) : Shape(starts.size(), 1);
    const Integers axes = call.integersFrom("axes", 3);
    Shape shape = call.shape(0);
    Shape firsts(shape.size(), 0);
    Shape strides(shape.size(), 1);
    for (std::size_t index = 0; index < starts.size(); ++index) {
        const std::size_t axis = call.axis(0, axes.empty() ? static_cast<std::int64_t>(index) : axes.at(index));
        strides[axis] = steps.at(index);
        std::tie(firsts[axis], shape[axis]) = sliceOf(shape[axis], starts[index], ends.at(index), strides[axis]);
    }
    call.out().shape = std::move(shape);
    if (!call.in(0).numbers) return;
    call.fold([&](Integers at) {
        for (std::size_t axis = 0; axis < at.size(); ++axis) at[axis] = *firsts[axis] + at[axis] * *strides[axis];
        return call.at(0, at);
    });
}

void gather(Call& call) {
    const auto axis = static_cast<std::int64_t>(call.axis(0, call.integer("axis", 0)));
    call.out().shape = gathered(call, axis);
    if (!call.in(0).numbers) return;
    call.fold([&](Integers at) {
        const auto begin = at.begin() + axis;
        const auto end = begin + std::ssize(call.shape(1));
        const Dim index = dimFrom(call.at(1, Integers(begin, end)));
        if (!index) return unknownNumber;
        at.insert(at.erase(begin, end), *index < 0 ? *index + *call.length(0, axis) : *index);
        return call.at(0, at);
    });
}

void gatherNd(Call& call) {
    const Dim depth = call.length(1, -1) + call.integer("batch_dims", 0);
    if (!depth) throw ShapeUnknown("its rank depends on an unknown length");
    call.out().shape = joined(axesOf(call.shape(1), 0, -1), axesOf(call.shape(0), *depth));
}

// Exporters write an assignment to one entry of a shape this way.
void scatterNd(Call& call) {
    copyInputShape(call);
    if (!call.in(0).numbers || !call.in(1).numbers || !call.in(2).numbers || call.shape(0).size() != 1) return;
    if (call.text("reduction", "none") != "none") return;
    Numbers numbers = *call.in(0).numbers;
    const Shape indices = call.lengthsIn(1);
    for (std::size_t update = 0; update < indices.size(); ++update) {
        if (!indices[update]) return;
        numbers[Call::axisAmong(numbers.size(), *indices[update])] = call.in(2).numbers->at(update);
    }
    call.out().numbers = std::move(numbers);
}

void oneHot(Call& call) {
    call.out().type = call.in(2).type;
    Shape shape = call.shape(0);
    const std::size_t axis = Call::axisAmong(shape.size() + 1, call.integer("axis", -1));
    shape.insert(shape.begin() + static_cast<std::ptrdiff_t>(axis), call.lengthIn(1));
    call.out().shape = std::move(shape);
}

// Counts the elements of an input that are not 0, among its first `limit`.
Dim countOfTrue(const Call& call, std::size_t input, Dim limit = {}) {
    const auto& numbers = call.in(input).numbers;
    if (!numbers) return {};
    Dim count = 0;
    for (const Number number : *numbers | std::views::take(limit ? *limit : maxFoldedElements))
        count = count + dimFrom(roundedTo(Type::Bool, number));
    return count;
}

void nonZero(Call& call) {
    call.out().type = Type::Int64;
    call.out().shape = {std::max<std::int64_t>(std::ssize(call.shape(0)), 1), countOfTrue(call, 0)};
    // PyTorch's exporter writes arange(n) as the NonZero of n ones.
    const Dim count = call.out().shape->back();
    if (count && call.shape(0) == Shape{count}) call.fold([](const Integers& at) { return at.back(); });
}

void compress(Call& call) {
    Shape shape = call.attribute("axis") ? call.shape(0) : Shape(1);
    Dim& length = shape[Call::axisAmong(shape.size(), call.integer("axis", 0))];
    length = countOfTrue(call, 1, length);
    call.out().shape = std::move(shape);
}

void unique(Call& call) {
    for (const std::size_t result : {1, 2, 3}) call.out(result) = {.type = Type::Int64, .shape = Shape(1)};
    Shape shape = call.attribute("axis") ? call.shape(0) : Shape{product(call.shape(0))};
    call.out(2).shape = {std::exchange(shape[Call::axisAmong(shape.size(), call.integer("axis", 0))], Dim())};
    call.out().shape = std::move(shape);
}

void stringSplit(Call& call) {
    call.out(1) = {.type = Type::Int64, .shape = call.in(0).shape};
}

constexpr auto indexingTable = std::to_array<Rule>({
    {"Slice", slice},
    {"Gather", gather},
    {"GatherElements", [](Call& call) { call.out().shape = call.shape(1); }},
    {"GatherND", gatherNd},
    {"Scatter ScatterElements TensorScatter", copyInputShape},
    {"ScatterND", scatterNd},
    {"OneHot", oneHot},
    {"NonZero", nonZero, Kind::DataDependent},
    {"Compress", compress, Kind::DataDependent},
    {"Unique", unique, Kind::DataDependent},
    {"NonMaxSuppression", [](Call& call) { call.out() = {.type = Type::Int64, .shape = Shape{Dim(), 3}}; },
     Kind::DataDependent},
    {"StringNormalizer", [](Call& call) { call.out().type = Type::String; }},
    {"StringSplit", stringSplit},
});

}  // namespace

Shape gathered(const Call& call, std::int64_t axis) {
    axis = static_cast<std::int64_t>(call.axis(0, axis));
    return joined(joined(axesOf(call.shape(0), 0, axis), call.shape(1)), axesOf(call.shape(0), axis + 1));
}

std::span<const Rule> indexingRules() {
    return indexingTable;
}

}  // namespace stowage::onnx
