#pragma once

#include "core/tflite/micro/kernel.h"

// The steps that many kernels take in their Prepare function. A row of a table lists those of its kernel, in order.
namespace stowage::micro {

template <KernelStep... each>
void steps([[maybe_unused]] KernelCall& call) {
    (each(call), ...);
}

// Prepares the operator as the reference kernel does. A tuned kernel that only adds to that begins with this.
void asReference(KernelCall& call);

// A set of element types, with one bit for each type's code.
using Types = std::uint32_t;

inline constexpr Types f32 = 1U << tflite::float32Type;
inline constexpr Types i4 = 1U << tflite::int4Type;
inline constexpr Types i8 = 1U << tflite::int8Type;
inline constexpr Types i16 = 1U << tflite::int16Type;
inline constexpr Types i32 = 1U << tflite::int32Type;
inline constexpr Types i64 = 1U << tflite::int64Type;
inline constexpr Types u8 = 1U << tflite::uint8Type;
inline constexpr Types u32 = 1U << tflite::uint32Type;
inline constexpr Types u64 = 1U << tflite::uint64Type;
inline constexpr Types boolean = 1U << tflite::boolType;

bool isOneOf(const KernelCall& call, Types types, Operand operand = in(0));
std::string_view typeNameOf(const KernelCall& call, Operand operand);

// The kernel refuses other types while the model loads.
void requireType(KernelCall& call, Types types, Operand operand);
// The kernel finds out about other types only when it runs.
void requireTypeToRun(KernelCall& call, Types types, Operand operand);
void requireSameType(KernelCall& call, Operand one, Operand other);
void requireQuantized(KernelCall& call, Operand operand);
// The tolerance is for the scale.
bool isQuantizedAlike(const KernelCall& call, Operand one, Operand other, float tolerance = 0);

template <Types types, Operand operand = in(0)>
void takes(KernelCall& call) {
    requireType(call, types, operand);
}

template <Types types, Operand operand = in(0)>
void runs(KernelCall& call) {
    requireTypeToRun(call, types, operand);
}

template <Operand one = in(0), Operand other = out(0)>
void sameType(KernelCall& call) {
    requireSameType(call, one, other);
}

template <Operand operand>
void constant(KernelCall& call) {
    if (!call.isConstant(operand)) call.refuse("{} must be a constant", describe(operand));
}

template <int least, int most, Operand operand = in(0)>
void rankWithin(KernelCall& call) {
    if (call.rank(operand) < least || call.rank(operand) > most)
        call.refuse("{} has {} dimensions, and the kernel takes {} to {}", describe(operand), call.rank(operand), least,
                    most);
}

template <Operand... operands>
void inspect(KernelCall& call) {
    call.inspect({operands...});
}

void inspectInputs(KernelCall& call);
// Inspects each input, and then each output.
void inspectAll(KernelCall& call);
// Inspects the first input and the first output.
void inspectEnds(KernelCall& call);

// Every operand of type int16 must have the zero point 0.
void symmetricInt16(KernelCall& call);
// If the result is int8 or int16, it must have a scale.
void quantizedResultIfNarrow(KernelCall& call);
// If the result is int32, the first two inputs may have no scales.
void unquantizedIfInt32(KernelCall& call);

// The kernel works out its result's shape, and keeps that in the tail since the file cannot be written to.
void copyResultShape(KernelCall& call);

// Keeps a multiplier and a shift for each channel.
void keepPerChannelScales(KernelCall& call, std::int64_t channels);

}  // namespace stowage::micro
