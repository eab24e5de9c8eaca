// Operators on sequences and optional values. An optional value is its content, and an empty one an empty sequence.
#include "core/io/onnx/rules.h"

namespace stowage::onnx {
namespace {

using Kind = Rule::Kind;

constexpr std::int64_t maxSequenceLength = 4096;

const std::vector<Value>& elementsOf(const Call& call) {
    if (!call.in(0).elements) throw ShapeUnknown("the length of its sequence is unknown");
    return *call.in(0).elements;
}

std::ptrdiff_t positionIn(const Call& call, std::size_t input, std::int64_t otherwise, std::int64_t places) {
    const std::int64_t position = call.has(input) ? call.integersIn(input).at(0) : otherwise;
    const std::int64_t index = position < 0 ? position + std::ssize(elementsOf(call)) : position;
    if (index < 0 || index >= places) throw ShapeMismatch(fmt::format("its sequence has no position {}", position));
    return index;
}

void construct(Call& call) {
    std::vector<Value> elements;
    elements.reserve(call.inputCount());
    for (std::size_t input = 0; input < call.inputCount(); ++input) elements.push_back(call.in(input));
    call.out() = sequenceOf(std::move(elements), call.in(0).type);
}

void insert(Call& call) {
    call.out().isSequence = true;
    std::vector<Value> elements = elementsOf(call);
    if (std::ssize(elements) >= maxSequenceLength) throw ShapeUnknown("its sequence is too long to follow");
    elements.insert(elements.begin() + positionIn(call, 2, std::ssize(elements), std::ssize(elements) + 1), call.in(1));
    call.out() = sequenceOf(std::move(elements), call.in(1).type);
}

void erase(Call& call) {
    call.out().isSequence = true;
    std::vector<Value> elements = elementsOf(call);
    elements.erase(elements.begin() + positionIn(call, 1, -1, std::ssize(elements)));
    call.out() = sequenceOf(std::move(elements), call.in(0).type);
}

void elementAt(Call& call) {
    const std::vector<Value>& elements = elementsOf(call);
    if (call.lengthIn(1)) {
        call.out() = elements[positionIn(call, 1, 0, std::ssize(elements))];
        return;
    }
    call.out() = elements.at(0);
    for (const Value& element : elements) call.out() = mergeValues(call.out(), element);
}

void length(Call& call) {
    call.out() = {.type = Type::Int64, .shape = Shape()};
    call.out().numbers = {Number(elementsOf(call).size())};
}

void splitToSequence(Call& call) {
    call.out().isSequence = true;
    call.out().sizeBound = bytesOf(call.in(0));
    const std::size_t axis = call.axis(0, call.integer("axis", 0));
    const Dim whole = call.shape(0)[axis];
    const bool listed = call.has(1) && !call.shape(1).empty();
    Shape lengths = listed ? call.lengthsIn(1) : Shape();
    if (!listed) {
        const Dim each = call.has(1) ? call.lengthIn(1) : 1;
        const Dim count = divideUp(whole, each);
        if (!count || *count < 0 || *count > maxSequenceLength)
            throw ShapeUnknown("the length of its sequence is unknown");
        lengths.assign(*count, each);
        if (!lengths.empty()) lengths.back() = whole - (count - 1) * each;
    }
    std::vector<Value> elements;
    for (const Dim part : lengths) {
        Shape shape = call.shape(0);
        shape[axis] = part;
        if (part && *part < 0) throw ShapeMismatch("a part has a negative length");
        if (!call.has(1) && call.integer("keepdims", 1) == 0)
            shape.erase(shape.begin() + static_cast<std::ptrdiff_t>(axis));
        elements.push_back({.type = call.in(0).type, .shape = std::move(shape)});
    }
    call.out() = sequenceOf(std::move(elements), call.in(0).type);
    // The parts add up to the input, however it is cut.
    if (!bytesOf(call.out())) call.out().sizeBound = bytesOf(call.in(0));
}

void concatFromSequence(Call& call) {
    std::vector<Shape> shapes;
    for (const Value& element : elementsOf(call)) {
        if (!element.shape) throw ShapeUnknown("the shapes in its sequence are unknown");
        Shape& shape = shapes.emplace_back(*element.shape);
        if (call.integer("new_axis", 0) == 0) continue;
        shape.insert(
            shape.begin() + static_cast<std::ptrdiff_t>(Call::axisAmong(shape.size() + 1, call.integer("axis"))), 1);
    }
    call.out().shape = concatenated(shapes, call.integer("axis"));
}

constexpr auto sequenceTable = std::to_array<Rule>({
    {"SequenceEmpty", [](Call& call) { call.out() = sequenceOf({}, call.type("dtype", Type::Float)); }},
    {"SequenceConstruct", construct},
    {"SequenceInsert", insert},
    {"SequenceErase", erase},
    {"SequenceAt", elementAt},
    {"SequenceLength", length},
    {"SplitToSequence", splitToSequence},
    {"ConcatFromSequence", concatFromSequence},
    {"Optional OptionalGetElement",
     [](Call& call) { call.out() = call.has(0) ? call.in(0) : sequenceOf({}, Type::Unknown); }, Kind::View},
    {"OptionalHasElement", [](Call& call) { call.out() = {.type = Type::Bool, .shape = Shape()}; }},
});

}  // namespace

std::span<const Rule> sequenceRules() {
    return sequenceTable;
}

}  // namespace stowage::onnx
