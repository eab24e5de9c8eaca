// Arm's CMSIS-NN kernels, as GCC builds them with KERNELS_OPTIMIZED_FOR_SPEED. Each scratch size is that of the
// library's get_buffer_size function for the variant that the shapes and the core's vector instructions select.
#include "core/tflite/micro/kernels/matrix.h"
#include "core/tflite/micro/kernels/window.h"

namespace stowage::micro {
namespace {

bool hasHelium(const KernelCall& call) {
    return call.target().simd == Simd::Helium;
}

void requestIfAny(KernelCall& call, Bytes size) {
    if (size > 0) call.requestScratch(size);
}

// The general int8 kernel copies patches of its input into columns: four of int8 with Helium, and else two of int16.
Bytes im2colSize(const KernelCall& call, const Convolution& conv) {
    return 4 * alignUp(conv.patchSize(), hasHelium(call) ? 16 : 4);
}

bool isPointwise(const Convolution& conv) {
    const auto isPoint = [](const ConvAxis& axis) {
        return axis.filter == 1 && axis.dilation == 1 && axis.padding == 0;
    };
    return isPoint(conv.x) && isPoint(conv.y) && conv.inputChannels == conv.filterChannels;
}

bool isOneRow(const Convolution& conv) {
    return conv.y.input == 1 && conv.y.filter == 1 && conv.x.dilation == 1 &&
           conv.x.stride * conv.inputChannels % 4 == 0 && conv.inputChannels == conv.filterChannels;
}

// Helium's kernel for one row copies only the padded ends, unless every result touches the padding.
Bytes oneRowSize(const KernelCall& call, const Convolution& conv) {
    const ConvAxis& x = conv.x;
    const std::int64_t oddPadding = ((x.output - 1) * x.stride + x.filter - x.input) % 2;
    const auto resultsTouching = [&](std::int64_t padding) {
        return padding == 0 ? 0 : std::max<std::int64_t>(1, (padding + x.stride - 1) / x.stride);
    };
    const std::int64_t atRight = resultsTouching(x.padding + oddPadding);
    if (resultsTouching(x.padding) + atRight > x.output) return im2colSize(call, conv);
    const std::int64_t left = x.filter + x.padding;
    const std::int64_t right = x.filter - 1 + (oddPadding != 0 ? atRight : x.padding);
    return product({std::max(left, right), conv.inputChannels});
}

Bytes convScratchSize(const KernelCall& call, const Convolution& conv) {
    if (isOneOf(call, i16)) return hasHelium(call) ? 8 * alignUp(conv.patchSize(), 8) : 4 * conv.patchSize();
    if (isPointwise(conv)) return 0;
    return hasHelium(call) && isOneRow(conv) ? oneRowSize(call, conv) : im2colSize(call, conv);
}

Bytes depthwiseScratchSize(KernelCall& call, Convolution conv) {
    constexpr Bytes heliumChannelBlock = 124;
    const bool hasInt4Weights = isOneOf(call, i4, in(1));
    // With Helium, a single input channel is run as an ordinary convolution, on a transposed copy of the weights.
    if (hasHelium(call) && !hasInt4Weights && conv.inputChannels == 1 && conv.outputChannels > 1) {
        conv.filterChannels = 1;
        if (!isPointwise(conv) && conv.y.input == 1 && conv.y.filter == 1 && conv.x.dilation == 1)
            call.markAsEstimate("its kernel may request less scratch, by a stride that it has left unset");
        return (isPointwise(conv) ? 0 : im2colSize(call, conv)) + call.count(in(1));
    }
    if (conv.inputChannels != conv.outputChannels || conv.batches != 1 || conv.x.dilation != 1 || conv.y.dilation != 1)
        return 0;
    if (hasHelium(call)) return product({4, heliumChannelBlock, conv.x.filter, conv.y.filter});
    const bool is3x3 = conv.x.filter == 3 && conv.y.filter == 3;
    const bool copiesPatch = hasInt4Weights || (call.target().simd == Simd::Dsp && !is3x3);
    return copiesPatch ? conv.patchSize() * Bytes{sizeof(std::int16_t)} : 0;
}

void prepareCmsisWindow(KernelCall& call, std::int64_t channelAxis) {
    call.inspect({in(0), in(1), out(0)});
    requireSameType(call, in(0), out(0));
    requireMatchingWeights(call, in(0));
    symmetricInt16(call);
    if (!isOneOf(call, f32)) keepPerChannelScales(call, call.length(in(1), channelAxis));
    inspectForScales(call, in(0), in(2));
}

void cmsisConv(KernelCall& call) {
    prepareCmsisWindow(call, 0);
    if (!isOneOf(call, f32)) requestIfAny(call, convScratchSize(call, convolutionOf(call)));
}

void cmsisDepthwiseConv(KernelCall& call) {
    prepareCmsisWindow(call, 3);
    if (isOneOf(call, i8)) requestIfAny(call, depthwiseScratchSize(call, depthwiseConvolutionOf(call)));
}

// With many channels and small strides, the kernel runs an ordinary convolution with reversed weights. Otherwise it
// adds up a few rows of the result at a time. It makes both requests either way.
void requestInt8TransposeScratch(KernelCall& call) {
    constexpr std::int64_t fewChannels = 16;
    const Convolution conv = transposedConvolutionOf(call);
    const bool reverses = conv.x.stride <= 2 && conv.y.stride <= 2 && conv.inputChannels > fewChannels;
    const std::int64_t width = (conv.x.input - 1) * conv.x.stride + std::max(conv.x.filter, conv.y.stride);
    const std::int64_t rows = std::max(conv.y.filter, conv.y.stride);
    call.requestScratch(reverses ? im2colSize(call, conv) : product({width, rows, conv.outputChannels, intSize}));
    call.requestScratch(reverses ? call.count(in(1)) : 0);
}

void cmsisTransposeConv(KernelCall& call) {
    call.inspect({out(0), in(2), in(1)});
    requireSameType(call, in(2), out(0));
    requireMatchingWeights(call, in(2));
    requireType(call, f32 | i8, in(1));
    keepPerChannelScales(call, call.length(in(1), 0));
    if (isOneOf(call, i8, in(2))) requestInt8TransposeScratch(call);
    if (isOneOf(call, i16, in(2))) requestInt16TransposeScratch(call);
    if (!isOneOf(call, f32, in(2))) inspectForScales(call, in(2), in(3));
}

void cmsisAveragePool(KernelCall& call) {
    asReference(call);
    inspectEnds(call);
    if (!isOneOf(call, f32) && call.target().simd == Simd::Dsp) requestIfAny(call, intSize * call.length(in(0), 3));
}

void cmsisFullyConnected(KernelCall& call) {
    requireMatchingWeights(call, in(0));
    keepFullyConnectedScales(call);
    const bool isPerChannel = call.quantization(in(1)).channels > 1;
    if (isOneOf(call, i16) && isPerChannel)
        call.refuse("with int16 data, CMSIS-NN needs one scale for all the weights, and not one for each channel");
    if (!isOneOf(call, i8) || isOneOf(call, i4, in(1))) return;

    const Bytes oneForEachUnit = intSize * call.length(out(0), -1);
    const bool runsAsConvolution = call.rank(out(0)) > 2 && call.length(in(1), -1) % 4 == 0;
    if (runsAsConvolution) {
        if (!isPerChannel) call.requestScratch(2 * oneForEachUnit);  // A convolution needs a scale for each channel.
    } else if (hasHelium(call)) {
        // The sums of the weights are worked out once if they cannot change, and otherwise in each run.
        const bool isFixed = call.isConstant(in(1)) && (!call.has(in(2)) || call.isConstant(in(2)));
        isFixed ? call.keep(TailUse::PerChannel, oneForEachUnit) : call.requestScratch(oneForEachUnit);
    }
}

void cmsisBatchMatMul(KernelCall& call) {
    keepTransposedOperands(call);
    copyResultShape(call);
    keepBatchMatMulScales(call);
    if (isOneOf(call, i8) && hasHelium(call)) requestIfAny(call, intSize * call.length(out(0), -1));
}

void cmsisSvdf(KernelCall& call) {
    asReference(call);
    if (isOneOf(call, i8) && hasHelium(call)) call.keep(TailUse::PerChannel, intSize * call.length(in(1), 0));
}

// The integer kernels keep the sums of the weights, for the input and the state of each of four gates.
void cmsisLstm(KernelCall& call) {
    checkLstm(call);
    const bool isInteger = isOneOf(call, i8 | i16) && isOneOf(call, i16, lstmCellState);
    if (isInteger) call.keep(TailUse::PerChannel, call.length(in(1), 0) * (isOneOf(call, i8) ? 4 : 8), 8);
    requestLstmScratch(call, isInteger ? 3 : 4);
}

constexpr KernelStep sameTypes = steps<inspectAll, sameType<>, sameType<in(0), in(1)>, symmetricInt16>;

}  // namespace

std::span<const Kernel> cmsisNnKernels() {
    // clang-format off
    static constexpr auto kernels = std::to_array<Kernel>({
        {"ADD",               enumOptions(2),        60,  steps<sameTypes, takes<f32 | i8 | i16 | i32>,
                                                                quantizedResultIfNarrow, unquantizedIfInt32>},
        {"AVERAGE_POOL_2D",   poolOptions,           36,  cmsisAveragePool},
        {"BATCH_MATMUL",      batchMatMulOptions,    36,  steps<sameTypes, takes<f32 | i8 | i16>, rankWithin<2, 4>,
                                                                rankWithin<2, 4, in(1)>, cmsisBatchMatMul>},
        {"CONV_2D",           convOptions,           60,  cmsisConv},
        {"DEPTHWISE_CONV_2D", convOptions,           60,  cmsisDepthwiseConv},
        {"FULLY_CONNECTED",   fullyConnectedOptions, 72,  steps<inspectAll, sameType<>, rankWithin<2, 4, out(0)>,
                                                                symmetricInt16, cmsisFullyConnected>},
        {"MAX_POOL_2D",       poolOptions,           36,  asReference},
        {"SOFTMAX",           intOptions(1),         64,  asReference},
        {"SVDF",              svdfOptions,           40,  cmsisSvdf},
        {"TRANSPOSE_CONV",    transposeConvOptions,  76,  cmsisTransposeConv},
        {"UNIDIRECTIONAL_SEQUENCE_LSTM", lstmOptions, 912, cmsisLstm},
    });
    // clang-format on
    return kernels;
}

}  // namespace stowage::micro
