#include "core/tflite/micro/kernels/window.h"

namespace stowage::micro {
namespace {

ConvAxis convAxisOf(const KernelCall& call, Operand data, std::int64_t axis, std::int64_t stride, std::int64_t dilation,
                    tflite::Padding padding) {
    if (std::min(stride, dilation) < 1 || std::max(stride, dilation) > INT16_MAX)
        call.refuse("its strides and dilations must be from 1 to {}", INT16_MAX);
    ConvAxis along{call.length(data, axis), call.length(in(1), axis), call.length(out(0), axis), stride, dilation};
    if (padding == tflite::Padding::Same) {
        const std::int64_t positions = (along.input + stride - 1) / stride;
        const std::int64_t reach = (positions - 1) * stride + (along.filter - 1) * dilation + 1;
        along.padding = std::max<std::int64_t>(reach - along.input, 0) / 2;
    }
    return along;
}

template <class Options>
Convolution geometryOf(const KernelCall& call, Operand data, const Options& options, std::int64_t dilationH,
                       std::int64_t dilationW) {
    return {.y = convAxisOf(call, data, 1, options.stride_h, dilationH, options.padding),
            .x = convAxisOf(call, data, 2, options.stride_w, dilationW, options.padding),
            .batches = call.length(data, 0),
            .inputChannels = call.length(data, 3),
            .filterChannels = call.length(in(1), 3),
            .outputChannels = call.length(out(0), 3)};
}

// The reference kernels keep multipliers and shifts even for float32, which does not use them.
void prepareWithScales(KernelCall& call, std::int64_t channelAxis) {
    call.inspect({out(0), in(0), in(1)});
    keepPerChannelScales(call, call.length(in(1), channelAxis));
    inspectForScales(call, in(0), in(2));
    unpackInt4Weights(call);
}

// These two kernels load with any type if the weights have the same, and refuse it only when they run.
void requireWeightsOrSameType(KernelCall& call, Operand data) {
    if (call.type(data) != call.type(in(1))) requireMatchingWeights(call, data);
    requireTypeToRun(call, f32 | i8 | i16, data);
    if (isOneOf(call, i16, data)) requireTypeToRun(call, i8, in(1));
}

void transposeConv(KernelCall& call) {
    call.inspect({out(0), in(2), in(1)});
    requireWeightsOrSameType(call, in(2));
    if (isOneOf(call, i4, in(1))) requireSameType(call, in(2), in(1));
    keepPerChannelScales(call, call.length(in(1), 0));
    if (isOneOf(call, i8, in(2))) call.requestScratch(call.count(out(0)) * Bytes{sizeof(std::int32_t)});
    if (isOneOf(call, i16, in(2))) requestInt16TransposeScratch(call);
    if (!isOneOf(call, f32, in(2))) inspectForScales(call, in(2), in(3));
}

void prepareConv(KernelCall& call) {
    requireSameType(call, in(0), out(0));
    requireMatchingWeights(call, in(0));
    prepareWithScales(call, 0);
}

void prepareDepthwiseConv(KernelCall& call) {
    requireWeightsOrSameType(call, in(0));
    prepareWithScales(call, 3);
}

void preparePooling(KernelCall& call) {
    constexpr float tolerance = 1e-6F;
    inspectEnds(call);
    requireType(call, f32 | i8 | i16, in(0));
    if (!isOneOf(call, f32) && !isQuantizedAlike(call, in(0), out(0), tolerance))
        call.refuse("its result must have the scale and zero point of its input");
}

}  // namespace

Convolution convolutionOf(const KernelCall& call) {
    const auto options = call.options<tflite::Conv2dOptionsT>();
    return geometryOf(call, in(0), options, options.dilation_h, options.dilation_w);
}

Convolution depthwiseConvolutionOf(const KernelCall& call) {
    const auto options = call.options<tflite::DepthwiseOptionsT>();
    return geometryOf(call, in(0), options, options.dilation_h, options.dilation_w);
}

Convolution transposedConvolutionOf(const KernelCall& call) {
    return geometryOf(call, in(2), call.options<tflite::TransposeConvOptionsT>(), 1, 1);
}

void requireMatchingWeights(KernelCall& call, Operand data) {
    requireType(call, f32 | i8 | i16, data);
    Types weights = f32;
    if (isOneOf(call, i8, data)) weights = i8 | i4;
    if (isOneOf(call, i16, data)) weights = i8;
    if (!isOneOf(call, weights, in(1)))
        call.refuse("the kernel cannot apply {} weights to {} data; quantize the whole model to int8, or none of it",
                    typeNameOf(call, in(1)), typeNameOf(call, data));
}

void unpackInt4Weights(KernelCall& call) {
    if (isOneOf(call, i4, in(1))) call.requestScratch(call.count(in(1)));
}

void inspectForScales(KernelCall& call, Operand data, Operand bias) {
    call.inspect({data, in(1), bias, out(0)});
    if (isOneOf(call, f32, data)) return;
    requireQuantized(call, data);
    requireQuantized(call, in(1));
}

void requestInt16TransposeScratch(KernelCall& call) {
    constexpr Bytes sumSize = sizeof(std::int64_t);
    call.requestScratch(call.count(out(0)) * sumSize);
    if (call.has(in(3)) && isOneOf(call, i16, in(3))) call.requestScratch(call.count(in(3)) * sumSize);
}

std::span<const Kernel> windowKernels() {
    // clang-format off
    static constexpr auto kernels = std::to_array<Kernel>({
        {"AVERAGE_POOL_2D",   poolOptions,          32,       preparePooling},
        {"CONV_2D",           convOptions,          {56, 72}, prepareConv},
        {"DEPTHWISE_CONV_2D", convOptions,          {56, 72}, prepareDepthwiseConv},
        {"L2_POOL_2D",        poolOptions,          0,        steps<inspectEnds, sameType<>, takes<f32>, copyResultShape>},
        {"MAX_POOL_2D",       poolOptions,          32,       preparePooling},
        {"TRANSPOSE_CONV",    transposeConvOptions, {72, 80}, transposeConv},
    });
    // clang-format on
    return kernels;
}

}  // namespace stowage::micro
