#include "core/io/onnx/dim.h"

#include "core/base/checked.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

namespace stowage::onnx {
namespace {

Dim orOverflow(std::optional<std::int64_t> length) {
    if (!length) throw std::overflow_error("a dimension is beyond the limit of 2^63");
    return *length;
}

}  // namespace

Dim operator+(Dim a, Dim b) {
    return a && b ? orOverflow(checkedAdd(*a, *b)) : Dim();
}

Dim operator-(Dim a, Dim b) {
    return a && b ? orOverflow(checkedSubtract(*a, *b)) : Dim();
}

Dim operator*(Dim a, Dim b) {
    if (a == 0 || b == 0) return 0;
    return a && b ? orOverflow(checkedMultiply(*a, *b)) : Dim();
}

Dim operator/(Dim a, Dim b) {
    if (b == 0) throw ShapeMismatch("it divides a dimension by 0");
    if (!a || !b) return {};
    if (b == -1) return 0 - a;  // This is the only quotient that can overflow.
    const bool roundedUp = *a % *b != 0 && (*a < 0) != (*b < 0);
    return *a / *b - (roundedUp ? 1 : 0);
}

Dim divideUp(Dim a, Dim b) {
    return 0 - (0 - a) / b;
}

Dim unifyDims(Dim a, Dim b) {
    if (a && b && a != b) throw ShapeMismatch(fmt::format("the lengths {} and {} must be equal", *a, *b));
    return a ? a : b;
}

bool areCompatible(const Shape& a, const Shape& b) {
    return std::ranges::equal(a, b, [](Dim x, Dim y) { return !x || !y || x == y; });
}

Dim product(const Shape& shape) {
    return std::accumulate(shape.begin(), shape.end(), Dim(1), std::multiplies{});
}

Shape joined(Shape front, const Shape& back) {
    front.insert(front.end(), back.begin(), back.end());
    return front;
}

Shape withLast(Shape shape, Dim length) {
    if (shape.empty()) throw ShapeMismatch("it cannot work on a scalar");
    shape.back() = length;
    return shape;
}

Shape axesOf(const Shape& shape, std::int64_t from, std::optional<std::int64_t> to) {
    const auto at = [&](std::int64_t axis) {
        return shape.begin() +
               std::clamp<std::int64_t>(axis < 0 ? axis + std::ssize(shape) : axis, 0, std::ssize(shape));
    };
    return {at(from), std::max(at(from), at(to.value_or(std::ssize(shape))))};
}

Shape broadcast(const Shape& a, const Shape& b) {
    Shape result = a.size() < b.size() ? b : a;
    const Shape& shorter = a.size() < b.size() ? a : b;
    for (std::size_t axis = 0; axis < shorter.size(); ++axis) {
        Dim& length = result[result.size() - shorter.size() + axis];
        const Dim other = shorter[axis];
        if (other == 1) continue;
        if (length && other && length != 1 && length != other)
            throw ShapeMismatch(fmt::format("{} and {} do not broadcast", describe(a), describe(b)));
        if (length == 1 || !length) length = other;
    }
    return result;
}

std::string describe(const Shape& shape) {
    std::vector<std::string> lengths;
    for (const Dim length : shape) lengths.push_back(length ? std::to_string(*length) : "?");
    return fmt::format("[{}]", fmt::join(lengths, ", "));
}

}  // namespace stowage::onnx
