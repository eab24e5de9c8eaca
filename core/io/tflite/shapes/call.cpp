#include "core/io/tflite/shapes/call.h"

#include "core/tflite/codes.h"

#include <cmath>
#include <limits>

namespace stowage::tflite {
namespace {

constexpr double unknownElement = std::numeric_limits<double>::quiet_NaN();

[[noreturn]] void needsRunTimeValues() {
    throw NoShape(Obstacle::RunTimeArgument, "its shape depends on values that are known only at run time");
}

// Rounds as storing the number in a tensor of this type would. Other types may be quantised, so they are not tracked.
double storedAs(int type, double element) {
    const bool fitsFloat = std::abs(element) <= std::numeric_limits<float>::max();
    if (!fitsFloat) return unknownElement;
    switch (type) {
    case int32Type:
    case int64Type: return std::trunc(element);
    case float32Type: return static_cast<float>(element);
    case boolType: return element != 0 ? 1 : 0;
    default: return unknownElement;
    }
}

}  // namespace

const Value& Call::operand(std::size_t index) const {
    if (!has(index)) cannotRun("it lacks input {}", index);
    return *m_operands[index];
}

const TensorShape& Call::shape(std::size_t index) const {
    if (operand(index).isFlattened) needsRunTimeValues();
    return *operand(index).shape;
}

const TensorShape& Call::shape(std::size_t index, std::size_t rank) const {
    const TensorShape& found = shape(index);
    if (found.size() != rank) cannotRun("input {} is {}, and must have rank {}", index, describe(found), rank);
    return found;
}

Elements Call::elements(std::size_t index) const {
    const std::int64_t total = count(index);
    if (total > maxTrackedElements) return {};
    const Elements& known = operand(index).elements;
    return std::ssize(known) == total ? known : Elements(total, unknownElement);
}

std::vector<std::int64_t> Call::integers(std::size_t index) const {
    if (count(index) > maxTrackedElements) needsRunTimeValues();
    std::vector<std::int64_t> integers;
    std::ranges::transform(elements(index), std::back_inserter(integers), integerOf);
    return integers;
}

void Call::setResultAt(std::size_t index, TensorShape shape, Elements elements) {
    if (!hasValidLengths(shape)) cannotRun("its result would be {}", describe(shape));
    Value& value = result(index);
    if (!elements.empty() && std::ssize(elements) <= maxTrackedElements &&
        std::ssize(elements) == elementCount(shape)) {
        for (double& element : elements) element = storedAs(value.type, element);
        value.elements = std::move(elements);
    }
    value.shape = std::move(shape);
}

Value& Call::result(std::size_t index) {
    if (index >= m_results.size()) cannotRun("it lacks output {}", index);
    return m_results[index];
}

std::int64_t integerOf(double element) {
    constexpr double bound = 0x1p31;
    if (std::isnan(element)) needsRunTimeValues();
    return static_cast<std::int64_t>(std::clamp(element, -bound, bound));
}

std::size_t axisOf(std::int64_t axis, std::size_t rank) {
    const auto count = static_cast<std::int64_t>(rank);
    if (axis < -count || axis >= count) cannotRun("rank {} has no axis {}", rank, axis);
    return static_cast<std::size_t>(axis < 0 ? axis + count : axis);
}

TensorShape axesOf(const TensorShape& shape, std::size_t from, std::optional<std::size_t> to) {
    const std::size_t end = to.value_or(shape.size());
    if (from > end || end > shape.size()) cannotRun("{} has too few axes", describe(shape));
    const auto axes = std::span(shape).subspan(from, end - from);
    return {axes.begin(), axes.end()};
}

TensorShape joined(TensorShape front, const TensorShape& back) {
    front.insert(front.end(), back.begin(), back.end());
    return front;
}

TensorShape broadcast(const TensorShape& one, const TensorShape& other) {
    const TensorShape& shorter = one.size() < other.size() ? one : other;
    TensorShape shape = one.size() < other.size() ? other : one;
    for (std::size_t axis = shape.size() - shorter.size(); const std::int64_t length : shorter) {
        if (shape[axis] == 1) shape[axis] = length;
        if (length != 1 && length != shape[axis])
            cannotRun("{} and {} do not broadcast", describe(one), describe(other));
        ++axis;
    }
    return shape;
}

}  // namespace stowage::tflite
