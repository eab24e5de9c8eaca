// Operators that rearrange, join, split or pad tensors.
#include "core/io/tflite/shapes/rules.h"
#include "core/tflite/codes.h"

#include <cmath>
#include <numeric>
#include <set>

namespace stowage::tflite {
namespace {

// Returns nothing if the file does not fix the target.
std::optional<TensorShape> reshapeTarget(const Call& call) {
    if (call.has(1) && call.operand(1).type == int32Type && call.operand(1).shape->size() == 1) {
        const Elements lengths = call.elements(1);
        const auto isUnknown = [](double length) { return std::isnan(length); };
        if (std::ssize(lengths) != call.count(1) || std::ranges::count_if(lengths, isUnknown) > 1) return std::nullopt;
        // One length that is known only at run time follows from the others, just as -1 does.
        if (std::ranges::any_of(lengths, isUnknown) && std::ranges::count(lengths, -1) > 0) return std::nullopt;
        TensorShape target;
        for (const double length : lengths) target.push_back(isUnknown(length) ? -1 : integerOf(length));
        return target;
    }
    const std::vector<std::int32_t> lengths = call.options<ReshapeOptionsT>().new_shape;
    if (lengths.empty()) return std::nullopt;
    if (lengths == std::vector{0}) return TensorShape();  // This is how the first converter wrote a scalar.
    return TensorShape(lengths.begin(), lengths.end());
}

void reshape(Call& call) {
    const auto target = reshapeTarget(call);
    const TensorShape pattern = target.value_or(TensorShape{-1});
    const auto shape = solveOpenLength(pattern, call.count(0));
    if (!shape) cannotRun("{} cannot be reshaped to {}", describe(*call.operand(0).shape), describe(pattern));
    call.setResult(*shape, call.operand(0).elements);
    call.result(0).isFlattened = !target;
}

void squeeze(Call& call) {
    const TensorShape& input = call.shape(0);
    std::set<std::size_t> named;
    for (const std::int32_t axis : call.options<SqueezeOptionsT>().axes) named.insert(axisOf(axis, input.size()));
    TensorShape shape;
    for (std::size_t axis = 0; axis < input.size(); ++axis) {
        if (named.contains(axis) && input[axis] != 1) cannotRun("axis {} of {} is not 1", axis, describe(input));
        const bool isDropped = named.empty() ? input[axis] == 1 : named.contains(axis);
        if (!isDropped) shape.push_back(input[axis]);
    }
    call.setResult(std::move(shape), call.operand(0).elements);
}

TensorShape withNewAxis(const TensorShape& shape, std::size_t axis, std::int64_t length) {
    return joined(joined(axesOf(shape, 0, axis), {length}), axesOf(shape, axis));
}

void expandDims(Call& call) {
    const TensorShape& input = call.shape(0);
    call.setResult(withNewAxis(input, axisOf(call.integer(1), input.size() + 1), 1), call.operand(0).elements);
}

// A wider type takes up the last axis, and a narrower one adds an axis.
void bitcast(Call& call) {
    const int from = elementType(call.operand(0).type).bitsInArena;
    const int to = elementType(call.result(0).type).bitsInArena;
    if (from == 0 || to == 0) cannotRun("a type has no fixed size");
    TensorShape shape = call.shape(0);
    if (from > to) shape.push_back(from / to);
    if (from < to) {
        if (shape.empty() || shape.back() != to / from) cannotRun("its last length must be {}", to / from);
        shape.pop_back();
    }
    call.setResult(std::move(shape));
}

void transpose(Call& call) {
    const auto order = call.integers(1);
    const TensorShape& input = call.shape(0, order.size());
    TensorShape shape;
    for (const std::int64_t axis : order) shape.push_back(input[axisOf(axis, input.size())]);
    call.setResult(std::move(shape));
}

// For each position on the axes before `axis`, the result has a run of elements from each operand in turn.
void setJoinedResult(Call& call, const TensorShape& shape, std::size_t axis) {
    call.setResult(shape);
    if (const std::int64_t count = elementCount(shape); count == 0 || count > maxTrackedElements) return;
    const std::int64_t runs = elementCount(axesOf(shape, 0, axis));
    Elements elements;
    for (std::int64_t run = 0; run < runs; ++run) {
        for (std::size_t index = 0; index < call.operandCount(); ++index) {
            const Elements own = call.elements(index);
            const std::int64_t length = std::ssize(own) / runs;
            std::copy_n(own.begin() + run * length, length, std::back_inserter(elements));
        }
    }
    call.setResult(shape, std::move(elements));
}

[[noreturn]] void cannotJoin(const Call& call, std::size_t index) {
    cannotRun("{} and {} cannot be joined", describe(call.shape(0)), describe(call.shape(index)));
}

void concatenate(Call& call) {
    TensorShape shape = call.shape(0);
    const std::size_t axis = axisOf(call.options<ConcatenationOptionsT>().axis, shape.size());
    for (std::size_t index = 1; index < call.operandCount(); ++index) {
        TensorShape other = call.shape(index, shape.size());
        shape[axis] += other[axis];
        other[axis] = shape[axis];
        if (other != shape) cannotJoin(call, index);
    }
    setJoinedResult(call, shape, axis);
}

void pack(Call& call) {
    const TensorShape& first = call.shape(0);
    for (std::size_t index = 1; index < call.operandCount(); ++index) {
        if (call.shape(index) != first) cannotJoin(call, index);
    }
    const std::size_t axis = axisOf(call.options<PackOptionsT>().axis, first.size() + 1);
    setJoinedResult(call, withNewAxis(first, axis, static_cast<std::int64_t>(call.operandCount())), axis);
}

// Gives each result one of `lengths` along the axis.
void splitInto(Call& call, std::size_t input, std::size_t axis, const std::vector<std::int64_t>& lengths) {
    TensorShape shape = call.shape(input);
    const std::int64_t total = std::reduce(lengths.begin(), lengths.end());
    if (total != shape[axis] || lengths.size() != call.resultCount() || !hasValidLengths(lengths))
        cannotRun("a length of {} cannot be split into {}", shape[axis], describe(lengths));
    const Elements all = shape.size() == 1 ? call.elements(input) : Elements();
    std::span<const double> rest = all;
    for (std::size_t index = 0; index < lengths.size(); ++index) {
        const auto part = rest.first(std::min<std::size_t>(lengths[index], rest.size()));
        rest = rest.subspan(part.size());
        shape[axis] = lengths[index];
        call.setResultAt(index, shape, {part.begin(), part.end()});
    }
}

void splitEvenly(Call& call) {
    const std::size_t axis = axisOf(call.integer(0), call.shape(1).size());
    const std::int64_t each = call.shape(1)[axis] / static_cast<std::int64_t>(call.resultCount());
    splitInto(call, 1, axis, std::vector(call.resultCount(), each));
}

// One length may be -1, which stands for the rest.
void splitByLengths(Call& call) {
    const std::size_t axis = axisOf(call.integer(2), call.shape(0).size());
    auto lengths = call.integers(1);
    if (const auto open = std::ranges::find(lengths, -1); open != lengths.end()) {
        *open = 0;
        *open = call.shape(0)[axis] - std::reduce(lengths.begin(), lengths.end());
    }
    splitInto(call, 0, axis, lengths);
}

void unpack(Call& call) {
    const TensorShape& input = call.shape(0);
    const std::size_t axis = axisOf(call.options<UnpackOptionsT>().axis, input.size());
    splitInto(call, 0, axis, std::vector<std::int64_t>(call.resultCount(), 1));
    for (std::size_t index = 0; index < call.resultCount(); ++index)
        call.result(index).shape = joined(axesOf(input, 0, axis), axesOf(input, axis + 1));
}

void pad(Call& call) {
    const auto padding = call.integers(1);
    TensorShape shape = call.shape(0, padding.size() / 2);
    for (std::size_t axis = 0; axis < shape.size(); ++axis) shape[axis] += padding[2 * axis] + padding[2 * axis + 1];
    call.setResult(std::move(shape));
}

void tile(Call& call) {
    const auto repeats = call.integers(1);
    TensorShape shape = call.shape(0, repeats.size());
    std::ranges::transform(shape, repeats, shape.begin(), std::multiplies());
    call.setResult(std::move(shape));
}

void dilate(Call& call) {
    const auto factors = call.integers(1);
    TensorShape shape = call.shape(0, factors.size());
    for (std::size_t axis = 0; axis < shape.size(); ++axis) shape[axis] = (shape[axis] - 1) * factors[axis] + 1;
    call.setResult(std::move(shape));
}

void broadcastTo(Call& call) {
    const TensorShape target = call.integers(1);
    if (broadcast(call.shape(0), target) != target)
        cannotRun("{} does not broadcast to {}", describe(call.shape(0)), describe(target));
    call.setResult(target);
}

void matrixDiagonal(Call& call) {
    const TensorShape& input = call.shape(0);
    call.setResult(joined(input, {input.at(input.size() - 1)}));
}

void oneHot(Call& call) {
    const TensorShape& indices = call.shape(0);
    const std::size_t axis = axisOf(call.options<OneHotOptionsT>().axis, indices.size() + 1);
    call.setResult(withNewAxis(indices, axis, call.integer(1)));
}

}  // namespace

std::span<const Rule> layoutRules() {
    // clang-format off
    static constexpr auto rules = std::to_array<Rule>({
        {"RESHAPE", reshape, ShapePriority::Operator}, {"SQUEEZE", squeeze, ShapePriority::Operator},
        {"EXPAND_DIMS", expandDims, ShapePriority::Operator}, {"BITCAST", bitcast}, {"TRANSPOSE", transpose},
        {"CONCATENATION", concatenate}, {"PACK", pack}, {"SPLIT", splitEvenly}, {"SPLIT_V", splitByLengths},
        {"UNPACK", unpack}, {"PAD", pad}, {"PADV2", pad}, {"MIRROR_PAD", pad}, {"TILE", tile}, {"DILATE", dilate},
        {"BROADCAST_TO", broadcastTo}, {"MATRIX_DIAG", matrixDiagonal}, {"ONE_HOT", oneHot},
    });
    // clang-format on
    return rules;
}

}  // namespace stowage::tflite
