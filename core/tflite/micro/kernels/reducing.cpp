#include "core/tflite/micro/kernels/steps.h"

namespace stowage::micro {
namespace {

// Every reduction walks its input with one counter for each dimension, and keeps the axes that it reduces.
void reduction(KernelCall& call) {
    call.inspect({in(0), out(0), in(1), in(0), in(1)});
    if (isOneOf(call, i8)) call.inspect({out(0)});
    requireType(call, i32, in(1));
    call.requestScratch(intSize * call.rank(in(0)));
    call.requestScratch(intSize * call.count(in(1)));
}

void accumulators(KernelCall& call) {
    if (isOneOf(call, i8 | i16)) call.requestScratch(intSize * call.count(out(0)));
}

void keepsQuantization(KernelCall& call) {
    if (isOneOf(call, i8) && !isQuantizedAlike(call, in(0), out(0)))
        call.failToInvoke("its result must have the scale and zero point of its input");
}

void cumulativeSum(KernelCall& call) {
    constexpr Bytes dataSize = 36;
    if (isOneOf(call, i8)) call.keep(TailUse::Bookkeeping, dataSize);
}

constexpr KernelStep meanOrSum = steps<accumulators, reduction, runs<f32 | i8 | i16>>;
constexpr KernelStep minOrMax = steps<reduction, runs<f32 | i8>, keepsQuantization>;
constexpr KernelStep argMinOrMax = steps<runs<f32 | i8>, runs<i32, in(1)>, runs<i32, out(0)>>;

}  // namespace

std::span<const Kernel> reducingKernels() {
    // clang-format off
    static constexpr auto kernels = std::to_array<Kernel>({
        {"ARG_MAX",    enumOptions(1), 0,  argMinOrMax},
        {"ARG_MIN",    enumOptions(1), 0,  argMinOrMax},
        {"CUMSUM",     flagOptions(2), 0,  steps<inspectAll, takes<f32 | i8>, takes<i32, in(1)>, sameType<>, cumulativeSum>},
        {"MEAN",       flagOptions(1), 44, meanOrSum},
        {"REDUCE_ALL", flagOptions(1), 44, steps<takes<boolean>, reduction>},
        {"REDUCE_MAX", flagOptions(1), 44, minOrMax},
        {"REDUCE_MIN", flagOptions(1), 44, minOrMax},
        {"SUM",        flagOptions(1), 44, meanOrSum},
    });
    // clang-format on
    return kernels;
}

}  // namespace stowage::micro
