// Operators whose result has the shape of their input, or of their inputs broadcast together.
#include "core/io/onnx/rules.h"

#include <cmath>

namespace stowage::onnx {
namespace {

using Kind = Rule::Kind;

template <auto function>
void unary(Call& call) {
    likeInput(call);
    if (call.in(0).numbers)
        call.fill(
            [&](const Integers& at) { return std::isnan(call.at(0, at)) ? unknownNumber : function(call.at(0, at)); });
}

void broadcastInputs(Call& call) {
    Shape shape;
    for (std::size_t input = 0; input < call.inputCount(); ++input) shape = broadcast(shape, call.shape(input));
    call.out().shape = std::move(shape);
}

template <auto function>
void binary(Call& call) {
    broadcastInputs(call);
    if (!call.in(0).numbers) return;
    call.fill([&](const Integers& at) {
        Number result = call.at(0, at);
        for (std::size_t input = 1; input < call.inputCount(); ++input)
            result = std::isunordered(result, call.at(input, at))
                         ? unknownNumber
                         : static_cast<Number>(function(result, call.at(input, at)));
        return result;
    });
}

template <auto function>
void comparison(Call& call) {
    call.out().type = Type::Bool;
    binary<function>(call);
}

void modulo(Call& call) {
    constexpr auto truncated = binary<[](Number a, Number b) { return std::fmod(a, b); }>;
    constexpr auto floored = binary<[](Number a, Number b) { return std::fmod(std::fmod(a, b) + b, b); }>;
    (call.integer("fmod", 0) != 0 ? truncated : floored)(call);
}

void where(Call& call) {
    call.out().type = call.in(1).type;
    broadcastInputs(call);
    if (!call.in(0).numbers) return;
    call.fill([&](const Integers& at) {
        return std::isnan(call.at(0, at)) ? unknownNumber : call.at(call.at(0, at) != 0 ? 1 : 2, at);
    });
}

void clip(Call& call) {
    likeInput(call);
    if (!call.in(0).numbers || call.attribute("min") || call.attribute("max")) return;
    call.fill([&](const Integers& at) {
        const Number number = call.at(0, at);
        const Number least = call.has(1) ? call.at(1, {0}) : number;
        const Number most = call.has(2) ? call.at(2, {0}) : std::max(number, least);
        return std::isnan(number + least + most) ? unknownNumber : std::min(std::max(number, least), most);
    });
}

void castTo(Call& call, Type type) {
    call.out().type = type;
    unary<std::identity{}>(call);
}

void retyped(Call& call, Type type) {
    call.out().type = type;
    likeInput(call);
}

void dropout(Call& call) {
    call.out(1).type = call.node().opset < 10 ? call.in(0).type : Type::Bool;
    call.out().shape = call.out(1).shape = call.shape(0);
}

void batchNormalization(Call& call) {
    for (std::size_t result = 1; result < call.resultCount(); ++result)
        call.out(result) = {.type = call.in(3).type, .shape = call.in(3).shape};
    likeInput(call);
}

// The mean and the inverse deviation keep the leading axes.
void layerNormalization(Call& call) {
    call.out(1).type = call.out(2).type = call.type("stash_type", Type::Float);
    likeInput(call);
    Shape reduced = call.shape(0);
    std::fill(reduced.begin() + static_cast<std::ptrdiff_t>(call.axis(0, call.integer("axis", -1))), reduced.end(), 1);
    call.out(1).shape = call.out(2).shape = reduced;
}

void dynamicQuantize(Call& call) {
    call.out(1) = {.type = Type::Float, .shape = Shape()};
    call.out(2) = {.type = Type::Uint8, .shape = Shape()};
    retyped(call, Type::Uint8);
}

constexpr auto elementWiseTable = std::to_array<Rule>({
    {"Acos Acosh Asin Asinh Atan Atanh BitwiseNot Celu Cos Cosh Elu Erf Exp Gelu HardSigmoid HardSwish LeakyRelu Log "
     "Mish "
     "PRelu Selu Shrink Sigmoid Sin Sinh Softplus Softsign Swish Tan Tanh ThresholdedRelu",
     likeInput, Kind::ElementWise},
    {"Abs", unary<[](Number x) { return std::fabs(x); }>, Kind::ElementWise},
    {"Ceil", unary<[](Number x) { return std::ceil(x); }>, Kind::ElementWise},
    {"Floor", unary<[](Number x) { return std::floor(x); }>, Kind::ElementWise},
    {"Neg", unary<std::negate{}>, Kind::ElementWise},
    {"Not", unary<[](Number x) { return 1 - x; }>, Kind::ElementWise},
    {"Reciprocal", unary<[](Number x) { return 1 / x; }>, Kind::ElementWise},
    {"Relu", unary<[](Number x) { return std::max<Number>(x, 0); }>, Kind::ElementWise},
    {"Round", unary<[](Number x) { return std::nearbyint(x); }>, Kind::ElementWise},
    {"Sign", unary<[](Number x) { return x == 0 ? x : x / std::fabs(x); }>, Kind::ElementWise},
    {"Sqrt", unary<[](Number x) { return std::sqrt(x); }>, Kind::ElementWise},
    {"Clip", clip, Kind::ElementWise},
    {"IsInf IsNaN RegexFullMatch", [](Call& call) { retyped(call, Type::Bool); }, Kind::ElementWise},

    {"BitShift BitwiseAnd BitwiseOr BitwiseXor Mean StringConcat SwiGLU", broadcastInputs, Kind::ElementWise},
    {"Add Sum", binary<std::plus{}>, Kind::ElementWise},
    {"Sub", binary<std::minus{}>, Kind::ElementWise},
    {"Mul And", binary<std::multiplies{}>, Kind::ElementWise},
    {"Div", binary<std::divides{}>, Kind::ElementWise},
    {"Mod", modulo, Kind::ElementWise},
    {"Pow", binary<[](Number a, Number b) { return std::pow(a, b); }>, Kind::ElementWise},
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
    {"BitCast", [](Call& call) { retyped(call, call.type("to", Type::Unknown)); }, Kind::View},
    {"QuantizeLinear",
     [](Call& call) { retyped(call, call.has(2) ? call.in(2).type : call.type("output_dtype", Type::Uint8)); },
     Kind::ElementWise},
    {"DequantizeLinear", [](Call& call) { retyped(call, call.type("output_dtype", call.in(1).type)); },
     Kind::ElementWise},
    {"DynamicQuantizeLinear", dynamicQuantize},

    {"Dropout", dropout, Kind::ElementWise},
    {"BatchNormalization", batchNormalization, Kind::ElementWise},
    {"LayerNormalization", layerNormalization, Kind::RowWise},
    {"RMSNormalization", [](Call& call) { retyped(call, call.in(1).type); }, Kind::RowWise},
    {"GroupNormalization Hardmax InstanceNormalization LogSoftmax LpNormalization MeanVarianceNormalization Softmax "
     "Trilu",
     likeInput, Kind::RowWise},
    {"CumProd CumSum LRN ReverseSequence RotaryEmbedding", likeInput},
});

}  // namespace

void likeInput(Call& call) {
    call.out().shape = call.shape(0);
}

std::span<const Rule> elementWiseRules() {
    return elementWiseTable;
}

}  // namespace stowage::onnx
