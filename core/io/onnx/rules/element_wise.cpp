// Operators whose result has the shape of their input, or of their inputs broadcast together.
#include "core/io/onnx/rules.h"

#include <cmath>

namespace stowage::onnx {
namespace {

using Kind = Rule::Kind;

template <auto function>
void unary(Call& call) {
    copyInputShape(call);
    if (!call.in(0).numbers) return;
    call.fold([&](const Integers& at) {
        const Number number = call.at(0, at);
        return number.isNan() ? unknownNumber : std::invoke(function, number);
    });
}

void broadcastInputs(Call& call) {
    Shape shape;
    for (std::size_t input = 0; input < call.inputCount(); ++input) shape = broadcast(shape, call.shape(input));
    call.out().shape = std::move(shape);
}

template <auto function>
void binary(Call& call) {
    // Before opset 7, this attribute stretches the second input over the first.
    if (call.integer("broadcast", 0) != 0 && call.attribute("axis")) {
        copyInputShape(call);
        return;
    }
    broadcastInputs(call);
    if (!call.in(0).numbers) return;
    call.fold([&](const Integers& at) {
        Number result = call.at(0, at);
        for (std::size_t input = 1; input < call.inputCount(); ++input) {
            const Number operand = call.at(input, at);
            if (result.isNan() || operand.isNan()) return unknownNumber;
            result = std::invoke(function, result, operand);
        }
        return result;
    });
}

template <auto function>
void comparison(Call& call) {
    call.out().type = Type::Bool;
    binary<function>(call);
}

void modulo(Call& call) {
    if (call.integer("fmod", 0) != 0) {
        binary<&Number::remainder>(call);
    } else {
        binary<&Number::modulo>(call);
    }
}

void where(Call& call) {
    call.out().type = call.in(1).type;
    broadcastInputs(call);
    if (!call.in(0).numbers) return;
    call.fold([&](const Integers& at) {
        const Number condition = call.at(0, at);
        return condition.isNan() ? unknownNumber : call.at(condition != 0 ? 1 : 2, at);
    });
}

void clip(Call& call) {
    copyInputShape(call);
    if (!call.in(0).numbers || call.attribute("min") || call.attribute("max")) return;
    call.fold([&](const Integers& at) {
        const Number number = call.at(0, at);
        const Number least = call.has(1) ? call.at(1, {0}) : number;
        const Number most = call.has(2) ? call.at(2, {0}) : std::max(number, least);
        return (number + least + most).isNan() ? unknownNumber : std::min(std::max(number, least), most);
    });
}

void castTo(Call& call, Type type) {
    call.out().type = type;
    unary<std::identity{}>(call);
}

void dropout(Call& call) {
    call.out(1).type = call.node().opset < 10 ? call.in(0).type : Type::Bool;
    call.out().shape = call.out(1).shape = call.shape(0);
}

void batchNormalization(Call& call) {
    for (std::size_t result = 1; result < call.resultCount(); ++result)
        call.out(result) = {.type = call.in(3).type, .shape = call.in(3).shape};
    copyInputShape(call);
}

// The mean and the inverse deviation keep the leading axes. The result has the type of the scale, which may differ from
// the input's in ONNX Runtime's own forms of the operator.
void layerNormalization(Call& call) {
    call.out(1).type = call.out(2).type = call.type("stash_type", Type::Float);
    copyShapeWithType(call, call.in(1).type);
    Shape reduced = call.shape(0);
    std::fill(reduced.begin() + static_cast<std::ptrdiff_t>(call.axis(0, call.integer("axis", -1))), reduced.end(), 1);
    call.out(1).shape = call.out(2).shape = reduced;
}

void dynamicQuantize(Call& call) {
    call.out(1) = {.type = Type::Float, .shape = Shape()};
    call.out(2) = {.type = Type::Uint8, .shape = Shape()};
    copyShapeWithType(call, Type::Uint8);
}

constexpr auto elementWiseTable = std::to_array<Rule>({
    {"Acos Acosh Asin Asinh Atan Atanh BitwiseNot Celu Cos Cosh Elu Erf Exp Gelu HardSigmoid HardSwish LeakyRelu Log "
     "Mish PRelu Selu Shrink Sigmoid Sin Sinh Softplus Softsign Swish Tan Tanh ThresholdedRelu",
     copyInputShape, Kind::ElementWise},
    {"Abs", unary<&Number::abs>, Kind::ElementWise},
    {"Ceil", unary<&Number::ceil>, Kind::ElementWise},
    {"Floor", unary<&Number::floor>, Kind::ElementWise},
    {"Neg", unary<std::negate{}>, Kind::ElementWise},
    {"Not", unary<[](Number x) { return 1 - x; }>, Kind::ElementWise},
    {"Reciprocal", unary<[](Number x) { return 1 / x; }>, Kind::ElementWise},
    {"Relu", unary<[](Number x) { return std::max<Number>(x, 0); }>, Kind::ElementWise},
    {"Round", unary<[](Number x) { return x.toInteger() ? x : std::nearbyint(x.toDouble()); }>, Kind::ElementWise},
    {"Sign", unary<[](Number x) { return x == 0 ? x : x / x.abs(); }>, Kind::ElementWise},
    {"Sqrt", unary<[](Number x) { return std::sqrt(x.toDouble()); }>, Kind::ElementWise},
    {"Clip", clip, Kind::ElementWise},
    {"IsInf IsNaN RegexFullMatch", [](Call& call) { copyShapeWithType(call, Type::Bool); }, Kind::ElementWise},

    {"BitShift BitwiseAnd BitwiseOr BitwiseXor Mean StringConcat SwiGLU", broadcastInputs, Kind::ElementWise},
    {"Add Sum", binary<std::plus{}>, Kind::ElementWise},
    {"Sub", binary<std::minus{}>, Kind::ElementWise},
    {"Mul And", binary<std::multiplies{}>, Kind::ElementWise},
    {"Div", binary<std::divides{}>, Kind::ElementWise},
    {"Mod", modulo, Kind::ElementWise},
    {"Pow", binary<&Number::pow>, Kind::ElementWise},
    {"Max Or", binary<std::ranges::max>, Kind::ElementWise},
    {"Min", binary<std::ranges::min>, Kind::ElementWise},
    {"Equal", comparison<std::equal_to{}>, Kind::ElementWise},
    {"Xor", comparison<std::not_equal_to{}>, Kind::ElementWise},
    {"Greater", comparison<std::greater{}>, Kind::ElementWise},
    {"GreaterOrEqual", comparison<std::greater_equal{}>, Kind::ElementWise},
    {"Less", comparison<std::less{}>, Kind::ElementWise},
    {"LessOrEqual", comparison<std::less_equal{}>, Kind::ElementWise},
    {"Where", where, Kind::ElementWise},

    {"Cast", [](Call& call) { castTo(call, call.type("to", Type::Unknown)); }, Kind::ElementWise},
    {"CastLike", [](Call& call) { castTo(call, call.in(1).type); }, Kind::ElementWise},
    {"BitCast", [](Call& call) { copyShapeWithType(call, call.type("to", Type::Unknown)); }, Kind::View},
    {"QuantizeLinear",
     [](Call& call) {
         copyShapeWithType(call, call.has(2) ? call.in(2).type : call.type("output_dtype", Type::Uint8));
     },
     Kind::ElementWise},
    {"DequantizeLinear", [](Call& call) { copyShapeWithType(call, call.type("output_dtype", call.in(1).type)); },
     Kind::ElementWise},
    {"DynamicQuantizeLinear", dynamicQuantize},

    {"Dropout", dropout, Kind::ElementWise},
    {"BatchNormalization", batchNormalization, Kind::ElementWise},
    {"LayerNormalization SimplifiedLayerNormalization", layerNormalization, Kind::RowWise},
    {"RMSNormalization", [](Call& call) { copyShapeWithType(call, call.in(1).type); }, Kind::RowWise},
    {"GroupNormalization Hardmax InstanceNormalization LogSoftmax LpNormalization MeanVarianceNormalization Softmax "
     "Trilu",
     copyInputShape, Kind::RowWise},
    {"CumProd CumSum LRN ReverseSequence RotaryEmbedding", copyInputShape},
});

}  // namespace

void copyInputShape(Call& call) {
    call.out().shape = call.shape(0);
}

void copyShapeWithType(Call& call, Type type) {
    call.out().type = type;
    copyInputShape(call);
}

std::span<const Rule> elementWiseRules() {
    return elementWiseTable;
}

}  // namespace stowage::onnx
