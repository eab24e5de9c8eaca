// Operators that rearrange, repeat or pad elements.
#include "core/io/onnx/rules.h"

#include <numeric>

namespace stowage::onnx {
namespace {

using Kind = Rule::Kind;

void reshapeTo(Call& call, Shape shape) {
    const bool known = static_cast<bool>(product(shape));
    call.out().shape = std::move(shape);
    if (known) call.out().numbers = call.in(0).numbers;
}

void reshape(Call& call) {
    // Before opset 5, the target is an attribute.
    const Integers listed = call.integers("shape");
    const Shape target = call.attribute("shape") ? Shape(listed.begin(), listed.end()) : call.lengthsIn(1);
    Shape shape = target;
    const auto& from = call.in(0).shape;
    const bool copiesZeros = call.integer("allowzero", 0) == 0;
    // Axes that are copied cancel out, so the open one can be found even if they are unknown.
    Shape remaining = from.value_or(Shape(1));
    Shape declared = shape;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis] == -1) declared[axis] = 1;
        if (shape[axis] != 0 || !copiesZeros) continue;
        shape[axis] = from ? from->at(axis) : Dim();
        declared[axis] = 1;
        if (from) remaining[axis] = 1;
    }
    if (const auto open = std::ranges::find(shape, Dim(-1)); open != shape.end())
        *open = product(remaining) / product(declared);
    if (const Dim count = from ? product(*from) : Dim(); count && product(shape) && count != product(shape))
        throw ShapeMismatch(fmt::format("{} cannot be reshaped to {}", describe(*from), describe(target)));
    reshapeTo(call, std::move(shape));
}

void flatten(Call& call) {
    const std::int64_t axis = call.integer("axis", 1);
    call.out().shape = Shape(2);
    reshapeTo(call, {product(axesOf(call.shape(0), 0, axis)), product(axesOf(call.shape(0), axis))});
}

void squeeze(Call& call) {
    const Shape& from = call.shape(0);
    const Integers axes = call.integersFrom("axes", 1);
    std::vector<bool> drops(from.size());
    for (const std::int64_t axis : axes) drops[call.axis(0, axis)] = unifyDims(call.length(0, axis), 1) == 1;
    Shape shape;
    for (std::size_t axis = 0; axis < from.size(); ++axis) {
        if (axes.empty() && !from[axis]) throw ShapeUnknown("its rank depends on an unknown length");
        if (axes.empty() ? from[axis] != 1 : !drops[axis]) shape.push_back(from[axis]);
    }
    reshapeTo(call, std::move(shape));
}

void unsqueeze(Call& call) {
    Shape shape = call.shape(0);
    Integers axes = call.integersFrom("axes", 1);
    for (std::int64_t& axis : axes) axis = static_cast<std::int64_t>(Call::axisAmong(shape.size() + axes.size(), axis));
    std::ranges::sort(axes);
    if (std::ranges::adjacent_find(axes) != axes.end()) throw ShapeMismatch("it names an axis twice");
    for (const std::int64_t axis : axes) shape.insert(shape.begin() + axis, 1);
    reshapeTo(call, std::move(shape));
}

void transpose(Call& call) {
    Integers reversed(call.shape(0).size());
    std::iota(reversed.rbegin(), reversed.rend(), 0);
    const Integers order = call.integers("perm", reversed);
    if (order.size() != reversed.size()) throw ShapeMismatch("its permutation has another rank than its input");
    Shape& shape = call.out().shape.emplace();
    for (const std::int64_t axis : order) shape.push_back(call.length(0, axis));
    if (!call.in(0).numbers) return;
    call.fold([&](const Integers& at) {
        Integers from(at.size());
        for (std::size_t axis = 0; axis < at.size(); ++axis) from[call.axis(0, order[axis])] = at[axis];
        return call.at(0, from);
    });
}

void concat(Call& call) {
    std::vector<Shape> shapes;
    shapes.reserve(call.inputCount());
    for (std::size_t input = 0; input < call.inputCount(); ++input) shapes.push_back(call.shape(input));
    call.out().shape = concatenated(shapes, call.integer("axis"));
    const std::size_t axis = Call::axisAmong(call.out().shape->size(), call.integer("axis"));
    call.fold([&](Integers at) {
        for (std::size_t input = 0; input < shapes.size(); ++input) {
            const std::int64_t length = shapes[input] == Shape{0} ? 0 : *shapes[input][axis];
            if (at[axis] < length) return call.at(input, at);
            at[axis] -= length;
        }
        return unknownNumber;
    });
}

void split(Call& call) {
    const std::size_t axis = call.axis(0, call.integer("axis", 0));
    const Dim whole = call.shape(0)[axis];
    const Integers declared = call.integers("split");
    Shape lengths = call.has(1) ? call.lengthsIn(1) : Shape(declared.begin(), declared.end());
    if (lengths.empty()) {
        const std::int64_t count = std::ssize(call.node().outputs);
        lengths.assign(count, divideUp(whole, count));
        lengths.back() = whole - (count - 1) * lengths.front();
    }
    Dim start = 0;
    for (std::size_t result = 0; result < call.resultCount(); ++result) {
        (call.out(result).shape = call.shape(0))->at(axis) = lengths.at(result);
        const auto element = [&](Integers at) {
            at[axis] += *start;
            return call.at(0, at);
        };
        if (call.in(0).numbers && start) call.fold(element, result);
        start = start + lengths[result];
    }
}

void expand(Call& call) {
    call.out().shape = broadcast(call.shape(0), call.lengthsIn(1));
    if (call.in(0).numbers) call.fold([&](const Integers& at) { return call.at(0, at); });
}

void tile(Call& call) {
    const Shape repeats = call.lengthsIn(1);
    Shape& shape = call.out().shape.emplace(call.shape(0));
    for (std::size_t axis = 0; axis < shape.size(); ++axis) shape[axis] = shape[axis] * repeats.at(axis);
    if (!call.in(0).numbers) return;
    call.fold([&](Integers at) {
        for (std::size_t axis = 0; axis < at.size(); ++axis) at[axis] %= *call.shape(0)[axis];
        return call.at(0, at);
    });
}

Integers allAxes(const Call& call) {
    Integers axes(call.shape(0).size());
    std::iota(axes.begin(), axes.end(), 0);
    return axes;
}

void pad(Call& call) {
    const Integers declared = call.integers("pads");
    const Shape pads = call.has(1) ? call.lengthsIn(1) : Shape(declared.begin(), declared.end());
    const Integers axes = call.has(3) ? call.integersIn(3) : allAxes(call);
    Shape shape = call.shape(0);
    for (std::size_t index = 0; index < axes.size(); ++index) {
        Dim& length = shape[call.axis(0, axes[index])];
        length = length + pads.at(index) + pads.at(index + axes.size());
    }
    call.out().shape = std::move(shape);
}

void centerCropPad(Call& call) {
    const Integers axes = call.integers("axes", allAxes(call));
    Shape shape = call.shape(0);
    for (std::size_t index = 0; index < axes.size(); ++index)
        shape[call.axis(0, axes[index])] = call.lengthsIn(1).at(index);
    call.out().shape = std::move(shape);
}

void depthToSpace(Call& call) {
    const Dim block = call.integer("blocksize");
    call.out().shape = {call.length(0, 0), call.length(0, 1) / (block * block), call.length(0, 2) * block,
                        call.length(0, 3) * block};
}

void spaceToDepth(Call& call) {
    const Dim block = call.integer("blocksize");
    call.out().shape = {call.length(0, 0), call.length(0, 1) * block * block, call.length(0, 2) / block,
                        call.length(0, 3) / block};
}

void columnsToImage(Call& call) {
    call.out().shape = joined({call.length(0, 0), call.length(0, 1) / product(call.lengthsIn(2))}, call.lengthsIn(1));
}

constexpr auto layoutTable = std::to_array<Rule>({
    {"Identity", [](Call& call) { call.out() = call.in(0); }, Kind::View},
    {"Reshape", reshape, Kind::View},
    {"Flatten", flatten, Kind::View},
    {"Squeeze", squeeze, Kind::View},
    {"Unsqueeze", unsqueeze, Kind::View},
    {"Transpose", transpose},
    {"Concat", concat},
    {"Split", split},
    {"Expand", expand},
    {"Tile", tile},
    {"Pad", pad},
    {"CenterCropPad", centerCropPad},
    {"DepthToSpace", depthToSpace},
    {"SpaceToDepth", spaceToDepth},
    {"Col2Im", columnsToImage},
});

}  // namespace

// PyTorch lets an empty list join tensors of any rank, and its exports rely on that.
Shape concatenated(const std::vector<Shape>& shapes, std::int64_t axis) {
    std::optional<Shape> result;
    for (const Shape& shape : shapes) {
        if (shape == Shape{0}) continue;
        if (!result) (result = shape)->at(Call::axisAmong(shape.size(), axis)) = 0;
        if (shape.size() != result->size()) throw ShapeMismatch("its inputs differ in rank");
        for (std::size_t each = 0; each < shape.size(); ++each) {
            Dim& length = (*result)[each];
            length =
                each == Call::axisAmong(shape.size(), axis) ? length + shape[each] : unifyDims(length, shape[each]);
        }
    }
    return result.value_or(Shape{0});
}

std::span<const Rule> layoutRules() {
    return layoutTable;
}

}  // namespace stowage::onnx
