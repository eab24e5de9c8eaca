#include "core/io/onnx/call.h"

#include <algorithm>

namespace stowage::onnx {
namespace {

ShapeUnknown dependsOnData(std::size_t input) {
    return ShapeUnknown{fmt::format("its shape depends on the values in its input {}", input)};
}

Integers wholeNumbers(const Numbers& numbers) {
    Integers integers;
    for (const Number number : numbers) {
        if (!dimFrom(number)) throw ShapeMismatch("a number is out of range");
        integers.push_back(*dimFrom(number));
    }
    return integers;
}

}  // namespace

Call::Call(const Node& node, std::vector<const Value*> inputs) : m_node(node), m_inputs(std::move(inputs)) {}

const Value& Call::in(std::size_t input) const {
    if (!has(input)) throw ShapeMismatch(fmt::format("its input {} is missing", input));
    return *m_inputs[input];
}

const Shape& Call::shape(std::size_t input) const {
    if (!in(input).shape) throw ShapeUnknown(fmt::format("the shape of its input {} is unknown", input));
    return *in(input).shape;
}

Dim Call::length(std::size_t input, std::int64_t axis) const {
    return shape(input)[axisAmong(shape(input).size(), axis)];
}

std::size_t Call::axisAmong(std::size_t rank, std::int64_t axis) {
    const auto count = static_cast<std::int64_t>(rank);
    if (axis < -count || axis >= count) throw ShapeMismatch(fmt::format("there is no axis {} among {}", axis, rank));
    return axis < 0 ? axis + count : axis;
}

Shape Call::lengthsIn(std::size_t input) const {
    const Dim count = product(shape(input));
    if (!count || *count > maxFoldedElements) throw dependsOnData(input);
    Shape lengths(*count);
    if (in(input).numbers) std::ranges::transform(*in(input).numbers, lengths.begin(), dimFrom);
    return lengths;
}

Dim Call::lengthIn(std::size_t input) const {
    const auto& numbers = in(input).numbers;
    return numbers && !numbers->empty() ? dimFrom(numbers->front()) : Dim();
}

const Numbers& Call::numbersIn(std::size_t input) const {
    const auto& numbers = in(input).numbers;
    if (!numbers || std::ranges::any_of(*numbers, &Number::isNan)) throw dependsOnData(input);
    return *numbers;
}

Integers Call::integersIn(std::size_t input) const {
    return wholeNumbers(numbersIn(input));
}

const proto::Attribute* Call::attribute(std::string_view name) const {
    const auto found = std::ranges::find(m_node.attributes, name, &proto::Attribute::name);
    return found == m_node.attributes.end() ? nullptr : &*found;
}

std::int64_t Call::integer(std::string_view name) const {
    if (!attribute(name)) throw ShapeMismatch(fmt::format("its attribute '{}' is missing", name));
    return integer(name, 0);
}

// Some writers leave out a value of 0.
std::int64_t Call::integer(std::string_view name, std::int64_t otherwise) const {
    const Integers values = integers(name, {otherwise});
    return values.empty() ? 0 : values.front();
}

Integers Call::integers(std::string_view name, Integers otherwise) const {
    return attribute(name) ? wholeNumbers(attribute(name)->numbers) : std::move(otherwise);
}

std::string Call::text(std::string_view name, std::string_view otherwise) const {
    const proto::Attribute* found = attribute(name);
    return found && !found->texts.empty() ? found->texts.front() : std::string(otherwise);
}

Type Call::type(std::string_view name, Type otherwise) const {
    return integer(name, 0) == 0 ? otherwise : typeFromCode(integer(name));
}

std::int64_t Call::entryCount(std::string_view name) const {
    const proto::Attribute* found = attribute(name);
    return found ? std::ssize(found->numbers) + std::ssize(found->texts) : 0;
}

Integers Call::integersFrom(std::string_view name, std::size_t input) const {
    return has(input) ? integersIn(input) : integers(name);
}

Value& Call::out(std::size_t result) {
    while (m_results.size() <= result) m_results.push_back({.type = has(0) ? in(0).type : Type::Unknown});
    return m_results[result];
}

std::vector<Value> Call::takeResults() {
    out(resultCount());
    return {std::make_move_iterator(m_results.begin()),
            std::make_move_iterator(m_results.begin() + std::ssize(m_node.outputs))};
}

void Call::fold(const std::function<Number(const Integers&)>& element, std::size_t result) {
    Value& value = out(result);
    const auto isSmall = [](Dim length) { return length && *length >= 0 && *length <= maxFoldedElements; };
    if (!std::ranges::all_of(*value.shape, isSmall) || *product(*value.shape) > maxFoldedElements) return;
    Numbers numbers(*product(*value.shape));
    Integers position(value.shape->size());
    for (Number& number : numbers) {
        number = roundedTo(value.type, element(position));
        for (std::size_t axis = position.size(); axis-- > 0;) {
            position[axis] = (position[axis] + 1) % *(*value.shape)[axis];
            if (position[axis] != 0) break;
        }
    }
    value.numbers = std::move(numbers);
}

Number Call::at(std::size_t input, const Integers& position) const {
    const Value& value = in(input);
    if (!value.numbers || value.shape->size() > position.size()) return unknownNumber;
    std::int64_t index = 0;
    for (auto along = position.end() - std::ssize(*value.shape); const Dim length : *value.shape) {
        const std::int64_t step = length == 1 ? 0 : *along;
        if (step < 0 || step >= *length) return unknownNumber;
        index = index * *length + step;
        ++along;
    }
    return (*value.numbers)[index];
}

}  // namespace stowage::onnx
