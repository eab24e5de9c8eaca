// Operators that make a tensor from attributes, from a shape or from a few numbers.
#include "core/io/onnx/rules.h"

#include <cmath>

namespace stowage::onnx {
namespace {

using Kind = Rule::Kind;

void constant(Call& call) {
    if (call.node().attributes.empty()) throw ShapeMismatch("it has no value");
    const proto::Attribute& value = call.node().attributes.front();
    if (value.tensor) {
        call.out() = *value.tensor;
        return;
    }
    call.out().type = value.name.starts_with("value_int") ? Type::Int64 : Type::Float;
    if (value.name.starts_with("value_string")) call.out().type = Type::String;
    call.out().shape = value.name.ends_with('s') ? Shape{std::ssize(value.numbers) + std::ssize(value.texts)} : Shape();
    call.fold(
        [&](const Integers& at) { return value.numbers.empty() ? 0 : value.numbers.at(at.empty() ? 0 : at.front()); });
}

void constantOfShape(Call& call) {
    const proto::Attribute* given = call.attribute("value");
    const Value value = given && given->tensor ? *given->tensor : Value{.type = Type::Float, .numbers = Numbers{0}};
    call.out().type = value.type;
    call.out().shape = call.lengthsIn(0);
    if (value.numbers) call.fold([&](const Integers& /*at*/) { return value.numbers->at(0); });
}

void shapeOf(Call& call) {
    call.out() = {.type = Type::Int64, .shape = Shape(1)};
    const Shape lengths =
        axesOf(call.shape(0), call.integer("start", 0), call.integer("end", std::ssize(call.shape(0))));
    call.out().shape = {std::ssize(lengths)};
    call.fold([&](const Integers& at) { return numberFrom(lengths[at.front()]); });
}

void sizeOf(Call& call) {
    call.out() = {.type = Type::Int64, .shape = Shape()};
    call.out().numbers = {numberFrom(product(call.shape(0)))};
}

void range(Call& call) {
    call.out().shape = Shape(1);
    const Number start = call.numbersIn(0).at(0);
    const Number step = call.has(2) ? call.numbersIn(2).at(0) : 1;
    if (step == 0) throw ShapeMismatch("its step is 0");
    const Number span =
        roundedTo(call.in(0).type == Type::Float ? Type::Float : Type::Double, call.numbersIn(1).at(0) - start);
    call.out().shape = {dimFrom(std::max(std::ceil(span.toDouble() / step.toDouble()), 0.0))};
    call.fold([&](const Integers& at) { return start + step * at.front(); });
}

void copyInputShapeWithDtype(Call& call) {
    call.out().type = call.type("dtype", call.in(0).type);
    copyInputShape(call);
}

void random(Call& call) {
    const Integers lengths = call.integers("shape");
    call.out() = {.type = call.type("dtype", Type::Float), .shape = Shape(lengths.begin(), lengths.end())};
}

void multinomial(Call& call) {
    call.out().type = call.type("dtype", Type::Int32);
    call.out().shape = {call.length(0, 0), call.integer("sample_size", 1)};
}

void window(Call& call) {
    call.out() = {.type = call.type("output_datatype", Type::Float), .shape = Shape{call.lengthIn(0)}};
}

void melWeights(Call& call) {
    call.out() = {.type = call.type("output_datatype", Type::Float),
                  .shape = Shape{call.lengthIn(1) / 2 + 1, call.lengthIn(0)}};
}

void affineGrid(Call& call) {
    const Shape image = call.lengthsIn(1);
    call.out().shape = joined(joined({image.at(0)}, axesOf(image, 2)), {std::ssize(image) - 2});
}

void imageDecoder(Call& call) {
    call.out().shape = {Dim(), Dim(), call.text("pixel_format") == "Grayscale" ? 1 : 3};
}

constexpr auto generatorTable = std::to_array<Rule>({
    {"Constant", constant},
    {"ConstantOfShape", constantOfShape},
    {"Shape", shapeOf},
    {"Size", sizeOf},
    {"Range", range},
    {"EyeLike", copyInputShapeWithDtype},
    {"Bernoulli RandomNormalLike RandomUniformLike", copyInputShapeWithDtype, Kind::Random},
    {"RandomNormal RandomUniform", random, Kind::Random},
    {"Multinomial", multinomial, Kind::Random},
    {"BlackmanWindow HammingWindow HannWindow", window},
    {"MelWeightMatrix", melWeights},
    {"AffineGrid", affineGrid},
    {"ImageDecoder", imageDecoder},
});

}  // namespace

std::span<const Rule> generatorRules() {
    return generatorTable;
}

}  // namespace stowage::onnx
