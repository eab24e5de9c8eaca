#include "core/tflite/micro/kernels/steps.h"

#include <bit>
#include <cmath>

namespace stowage::micro {
namespace {

std::string describeWrongType(const KernelCall& call, Types types, Operand operand) {
    std::vector<std::string> names;
    for (const Types type : {boolean, i4, i8, u8, i16, i32, u32, i64, u64, f32}) {
        if ((types & type) != 0) names.emplace_back(tflite::elementType(std::countr_zero(type)).name);
    }
    return fmt::format("{} is {}, and the kernel takes only {}", describe(operand), typeNameOf(call, operand),
                       listed(names, "or"));
}

template <class Visit>
void forEachOperand(const KernelCall& call, Visit visit) {
    for (std::size_t index = 0; index < call.node().inputs.size(); ++index) visit(in(index));
    for (std::size_t index = 0; index < call.node().outputs.size(); ++index) visit(out(index));
}

}  // namespace

void asReference(KernelCall& call) {
    findReferenceKernel(call.node().type)->prepare(call);
}

bool isOneOf(const KernelCall& call, Types types, Operand operand) {
    const int type = call.type(operand);
    return type >= 0 && type < std::numeric_limits<Types>::digits && ((types >> type) & 1U) != 0;
}

std::string_view typeNameOf(const KernelCall& call, Operand operand) {
    return tflite::elementType(call.type(operand)).name;
}

void requireType(KernelCall& call, Types types, Operand operand) {
    if (!isOneOf(call, types, operand)) call.refuse("{}", describeWrongType(call, types, operand));
}

void requireTypeToRun(KernelCall& call, Types types, Operand operand) {
    if (!isOneOf(call, types, operand)) call.failToInvoke(describeWrongType(call, types, operand));
}

void requireSameType(KernelCall& call, Operand one, Operand other) {
    if (call.type(one) == call.type(other)) return;
    call.refuse("{} is {} and {} is {}, but they must have one type", describe(one), typeNameOf(call, one),
                describe(other), typeNameOf(call, other));
}

void requireQuantized(KernelCall& call, Operand operand) {
    if (call.quantization(operand).channels == 0) call.refuse("{} has no scale and zero point", describe(operand));
}

bool isQuantizedAlike(const KernelCall& call, Operand one, Operand other, float tolerance) {
    const tflite::Quantization& first = call.quantization(one);
    const tflite::Quantization& second = call.quantization(other);
    return std::abs(first.scale - second.scale) <= tolerance && first.zeroPoint == second.zeroPoint;
}

void inspectInputs(KernelCall& call) {
    for (std::size_t index = 0; index < call.node().inputs.size(); ++index) call.inspect({in(index)});
}

void inspectAll(KernelCall& call) {
    forEachOperand(call, [&](Operand operand) { call.inspect({operand}); });
}

void inspectEnds(KernelCall& call) {
    call.inspect({in(0), out(0)});
}

void symmetricInt16(KernelCall& call) {
    forEachOperand(call, [&](Operand operand) {
        if (call.has(operand) && isOneOf(call, i16, operand) && call.quantization(operand).zeroPoint != 0)
            call.refuse("{} is int16, so its zero point must be 0", describe(operand));
    });
}

void unquantizedIfInt32(KernelCall& call) {
    if (isOneOf(call, i32, out(0)) && call.quantization(in(0)).channels + call.quantization(in(1)).channels > 0)
        call.refuse("its int32 inputs may not be quantized");
}

void quantizedResultIfNarrow(KernelCall& call) {
    if (isOneOf(call, i8 | i16, out(0))) requireQuantized(call, out(0));
}

void copyResultShape(KernelCall& call) {
    call.keep(TailUse::Bookkeeping, intArraySize(std::ssize(call.stored(out(0)).shape)));
    call.model().reshaped.insert(call.idOf(out(0)));
}

void keepPerChannelScales(KernelCall& call, std::int64_t channels) {
    call.keep(TailUse::PerChannel, intSize * channels, 2);
}

}  // namespace stowage::micro
