#include "core/tflite/micro/kernels/steps.h"

#include <cmath>

namespace stowage::micro {
namespace {

void requireResultQuantization(KernelCall& call, std::optional<float> scale, std::int64_t zeroPoint,
                               float tolerance = 0) {
    const tflite::Quantization& result = call.quantization(out(0));
    if (result.zeroPoint != zeroPoint) call.refuse("its result must have the zero point {}", zeroPoint);
    if (scale && !(std::abs(result.scale - *scale) <= tolerance * *scale))
        call.refuse("its result must have the scale 1/{}", 1 / *scale);
}

constexpr float int16Unit = 1.0F / 32768;
constexpr float scaleTolerance = 0.001F;

void quantizedIfInt8(KernelCall& call) {
    if (!isOneOf(call, i8)) return;
    requireQuantized(call, in(0));
    requireQuantized(call, out(0));
}

void unitResultIfInt16(KernelCall& call) {
    if (isOneOf(call, i16)) requireResultQuantization(call, int16Unit, 0, scaleTolerance);
}

void logisticResult(KernelCall& call) {
    if (isOneOf(call, i8)) requireResultQuantization(call, std::nullopt, INT8_MIN);
    unitResultIfInt16(call);
}

void logSoftmax(KernelCall& call) {
    constexpr PerAbi dataSize{28, 40};
    if (!isOneOf(call, i8)) return;
    call.keep(TailUse::Bookkeeping, dataSize.on(call.target()));
    requireResultQuantization(call, 1.0F / 16, INT8_MAX);
}

void addN(KernelCall& call) {
    constexpr Bytes dataSize = 40;
    inspectEnds(call);
    for (std::size_t index = 1; index < call.node().inputs.size(); ++index) {
        call.inspect({in(index)});
        requireSameType(call, in(0), in(index));
        if (isOneOf(call, i8) && !isQuantizedAlike(call, in(0), in(index)))
            call.refuse("its inputs must have one scale and zero point");
    }
    if (isOneOf(call, i8)) call.keep(TailUse::Bookkeeping, dataSize);
    call.requestScratch(pointerSize.on(call.target()) * std::ssize(call.node().inputs));
}

void quantize(KernelCall& call) {
    if (call.quantization(out(0)).channels != 1) call.refuse("its result must have one scale and zero point");
    Types results = i8 | i16;
    if (isOneOf(call, i8)) results = i8 | u8 | i16 | i32;
    if (isOneOf(call, i16)) results = i8 | i16 | i32;
    if (isOneOf(call, u8)) results = i8;
    requireTypeToRun(call, results, out(0));
}

void preluAlpha(KernelCall& call) {
    if (isOneOf(call, i16, out(0))) requireType(call, i8, in(1));
}

constexpr KernelStep unary = steps<inspectEnds, sameType<>>;
constexpr KernelStep floatUnary = steps<unary, takes<f32>>;
constexpr KernelStep floatFunction = steps<unary, runs<f32>>;
constexpr KernelStep absOrRsqrt = steps<unary, quantizedIfInt8, symmetricInt16, runs<f32 | i8 | i16>>;
constexpr KernelStep binary = steps<inspectAll, sameType<in(0), in(1)>>;
constexpr KernelStep arithmeticTypes = runs<f32 | i32 | i8 | i16, out(0)>;

template <Types extra = 0>
constexpr KernelStep comparison = steps<inspect<in(0), in(1)>, runs<f32 | i32 | i64 | i8 | extra>>;

void prepareSoftmax(KernelCall& call) {
    constexpr Bytes tableSize = 513 * sizeof(std::int16_t);
    inspectEnds(call);
    requireType(call, f32 | i8 | i16, in(0));
    if (isOneOf(call, i8) && isOneOf(call, i16, out(0))) {
        requireResultQuantization(call, int16Unit / 2, INT16_MIN, scaleTolerance);
        return;
    }
    requireSameType(call, in(0), out(0));
    if (isOneOf(call, i8)) requireResultQuantization(call, 1.0F / 256, INT8_MIN);
    if (isOneOf(call, i16)) call.keep(TailUse::KernelBuffers, tableSize, 2);
    symmetricInt16(call);
    unitResultIfInt16(call);
}

}  // namespace

std::span<const Kernel> elementWiseKernels() {
    // clang-format off
    static constexpr auto kernels = std::to_array<Kernel>({
        {"ABS",                noOptions,      28,  absOrRsqrt},
        {"ADD",                enumOptions(2), 60,  steps<inspectAll, quantizedResultIfNarrow, unquantizedIfInt32,
                                                          arithmeticTypes>},
        {"ADD_N",              noOptions,      0,   steps<sameType<>, takes<f32 | i8>, addN>},
        {"CAST",               enumOptions(2), 0,   steps<inspectEnds, runs<f32 | i8 | i16 | i32 | u32 | boolean>,
                                                          runs<f32 | i8 | i16 | i32 | u32, out(0)>>},
        {"CEIL",               noOptions,      0,   floatUnary},
        {"COS",                noOptions,      0,   floatFunction},
        {"DEQUANTIZE",         noOptions,      32,  steps<inspectEnds, takes<i8 | i16 | u8>, takes<f32, out(0)>>},
        {"DIV",                enumOptions(1), 28,  steps<binary, sameType<>, unquantizedIfInt32, runs<f32 | i32 | i8>>},
        {"ELU",                noOptions,      256, steps<unary, runs<f32 | i8>>},
        {"EQUAL",              noOptions,      32,  comparison<boolean>},
        {"EXP",                noOptions,      0,   floatUnary},
        {"FLOOR",              noOptions,      0,   runs<f32>},
        {"FLOOR_DIV",          noOptions,      0,   steps<binary, sameType<>, runs<f32>>},
        {"FLOOR_MOD",          noOptions,      0,   steps<binary, sameType<>, runs<f32>>},
        {"GREATER",            noOptions,      32,  comparison<i16>},
        {"GREATER_EQUAL",      noOptions,      32,  comparison<>},
        {"HARD_SWISH",         noOptions,      20,  steps<inspectEnds, runs<f32 | i8>>},
        {"L2_NORMALIZATION",   enumOptions(1), 4,   steps<unary, rankWithin<0, 4>, takes<f32 | i8>>},
        {"LEAKY_RELU",         intOptions(1),  24,  steps<unary, runs<f32 | i8 | i16>>},
        {"LESS",               noOptions,      32,  comparison<>},
        {"LESS_EQUAL",         noOptions,      32,  comparison<>},
        {"LOG",                noOptions,      0,   floatFunction},
        {"LOGICAL_AND",        noOptions,      0,   steps<>},
        {"LOGICAL_NOT",        noOptions,      0,   steps<unary, runs<boolean>>},
        {"LOGICAL_OR",         noOptions,      0,   steps<>},
        {"LOGISTIC",           noOptions,      16,  steps<unary, symmetricInt16, logisticResult, runs<f32 | i8 | i16>>},
        {"LOG_SOFTMAX",        noOptions,      0,   steps<unary, logSoftmax, runs<f32 | i8>>},
        {"MAXIMUM",            noOptions,      0,   runs<f32 | i8 | i16 | i32 | i64, out(0)>},
        {"MINIMUM",            noOptions,      0,   runs<f32 | i8 | i16 | i32 | i64, out(0)>},
        {"MUL",                enumOptions(1), 36,  steps<binary, symmetricInt16, runs<f32 | i32 | i8 | i16>>},
        {"NEG",                noOptions,      0,   runs<f32>},
        {"NOT_EQUAL",          noOptions,      32,  comparison<boolean>},
        {"PRELU",              noOptions,      28,  steps<inspectAll, preluAlpha, runs<f32 | i8 | i16>>},
        {"QUANTIZE",           noOptions,      32,  steps<inspectEnds, takes<f32 | i8 | u8 | i16 | i32>,
                                                          takes<i8 | u8 | i16 | i32, out(0)>, quantize>},
        {"RELU",               noOptions,      28,  steps<inspectEnds, symmetricInt16, runs<f32 | i8 | i16>>},
        {"RELU6",              noOptions,      8,   steps<inspect<in(0)>, runs<f32 | i8 | i16>>},
        {"ROUND",              noOptions,      0,   floatUnary},
        {"RSQRT",              noOptions,      28,  absOrRsqrt},
        {"SELECT_V2",          noOptions,      1,   steps<inspectAll, takes<boolean>, sameType<in(1), in(2)>,
                                                          runs<f32 | i8 | i16, in(1)>>},
        {"SIN",                noOptions,      0,   floatFunction},
        {"SOFTMAX",            intOptions(1),  {56, 80}, prepareSoftmax},
        {"SQRT",               noOptions,      0,   floatFunction},
        {"SQUARE",             noOptions,      0,   floatFunction},
        {"SQUARED_DIFFERENCE", noOptions,      112, steps<binary, symmetricInt16, arithmeticTypes>},
        {"SUB",                enumOptions(2), 52,  steps<inspectAll, unquantizedIfInt32, arithmeticTypes>},
        {"TANH",               noOptions,      16,  steps<inspect<in(0)>, unary, symmetricInt16, unitResultIfInt16,
                                                          runs<f32 | i8 | i16>>},
        {"ZEROS_LIKE",         noOptions,      0,   steps<inspectEnds, runs<f32 | i8 | i32 | i64>>},
    });
    // clang-format on
    return kernels;
}

}  // namespace stowage::micro
