#include "core/tflite/micro/kernels/matrix.h"

#include "core/tflite/micro/kernels/window.h"

#include <cmath>

namespace stowage::micro {
namespace {

void fullyConnected(KernelCall& call) {
    if (!isOneOf(call, u8)) requireMatchingWeights(call, in(0));
    unpackInt4Weights(call);
    keepFullyConnectedScales(call);
}

void keepTransposed(KernelCall& call, Operand operand) {
    call.keep(TailUse::Bookkeeping, evalTensorSize.on(call.target()));
    call.keep(TailUse::Bookkeeping, intArraySize(call.rank(operand)));
    call.keep(TailUse::KernelBuffers, call.count(operand) * call.elementSize(operand));
}

void referenceLstm(KernelCall& call) {
    checkLstm(call);
    requestLstmScratch(call, 4);
}

constexpr KernelStep batchMatMul =
    steps<inspectAll, takes<f32 | i8 | i16>, sameType<in(0), in(1)>, sameType<>, rankWithin<2, 5>,
          rankWithin<2, 5, in(1)>, symmetricInt16, keepBatchMatMulScales, keepTransposedOperands, copyResultShape>;

void prepareSvdf(KernelCall& call) {
    inspectAll(call);
    requireType(call, f32 | i8, in(0));
    requireSameType(call, in(0), in(1));
    requireSameType(call, in(0), out(0));
    const bool isQuantized = isOneOf(call, i8);
    for (const Operand operand : {in(2), in(4)}) requireType(call, isQuantized ? i8 | i16 : f32, operand);
    requireType(call, isQuantized ? i32 : f32, in(3));
    call.requestScratch(product({call.length(in(0), 0), call.length(in(1), 0), intSize}));
    if (isQuantized) call.requestScratch(call.count(out(0)) * intSize);
}

}  // namespace

void keepFullyConnectedScales(KernelCall& call) {
    constexpr float biasTolerance = 0.02F;
    if (isOneOf(call, f32)) return;
    const tflite::Quantization& weights = call.quantization(in(1));
    if (weights.channels > 1) {
        if (!isOneOf(call, i8 | i16) || isOneOf(call, i4, in(1)))
            call.refuse("only int8 weights may have a scale for each channel");
        keepPerChannelScales(call, weights.channels);
    } else if (call.has(in(2))) {
        const float error = std::abs(call.quantization(in(0)).scale * weights.scale - call.quantization(in(2)).scale);
        if (!(error < biasTolerance * call.quantization(out(0)).scale))
            call.refuse("the scale of its bias must be that of its input times that of its weights");
    }
}

void keepBatchMatMulScales(KernelCall& call) {
    constexpr Bytes scalesSize = 28;
    if (!isOneOf(call, f32)) call.keep(TailUse::Bookkeeping, scalesSize);
}

void keepTransposedOperands(KernelCall& call) {
    const auto options = call.options<tflite::MatMulOptionsT>();
    if (options.transpose_left) keepTransposed(call, in(0));
    if (!options.transpose_right) keepTransposed(call, in(1));
}

void checkLstm(KernelCall& call) {
    constexpr std::size_t inputCount = 24;
    const auto hasAny = [&](std::initializer_list<std::size_t> inputs) {
        return std::ranges::any_of(inputs, [&](std::size_t index) { return call.has(in(index)); });
    };
    inspectAll(call);
    if (call.node().inputs.size() != inputCount) call.refuse("it must list {} inputs", inputCount);
    if (!call.has(in(1))) call.refuse("the kernel has no coupled input and forget gate");
    if (hasAny({9, 10, 11})) call.refuse("the kernel has no peephole connections");
    if (hasAny({16, 17})) call.refuse("the kernel has no projection");
    if (hasAny({20, 21, 22, 23})) call.refuse("the kernel has no layer normalisation");
    requireSameType(call, in(0), out(0));
    requireType(call, f32 | i16, lstmCellState);
    requireTypeToRun(call, f32 | i8 | i16, in(0));
    if (!isOneOf(call, f32)) {
        requireTypeToRun(call, i8, in(1));
    } else if (!isOneOf(call, f32, in(1))) {
        call.failToInvoke("the kernel reads its quantized weights as float32, so the results are wrong");
    }
}

void requestLstmScratch(KernelCall& call, int buffers) {
    const Bytes size = call.count(lstmCellState) * call.elementSize(lstmCellState);
    for (int buffer = 0; buffer < buffers; ++buffer) call.requestScratch(size);
}

std::span<const Kernel> matrixKernels() {
    // clang-format off
    static constexpr auto kernels = std::to_array<Kernel>({
        {"BATCH_MATMUL",    batchMatMulOptions,    {16, 32}, batchMatMul},
        {"FULLY_CONNECTED", fullyConnectedOptions, {48, 64}, steps<inspectAll, sameType<>, fullyConnected,
                                                                   runs<f32 | i8 | i16>>},
        {"SVDF",            svdfOptions,           36,       prepareSvdf},
        {"UNIDIRECTIONAL_SEQUENCE_LSTM", lstmOptions, 688,   referenceLstm},
    });
    // clang-format on
    return kernels;
}

}  // namespace stowage::micro
