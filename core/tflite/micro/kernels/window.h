#pragma once

#include "core/tflite/micro/kernels/steps.h"

// The parts of the reference convolutions and poolings that tuned kernels have too.
namespace stowage::micro {

inline constexpr ParsedOptions convOptions = intOptions(7);
inline constexpr ParsedOptions poolOptions = intOptions(10);
inline constexpr ParsedOptions transposeConvOptions{{16, 20, 20}, intSize};

// A convolution along the height or the width.
struct ConvAxis {
    std::int64_t input = 0;
    std::int64_t filter = 0;
    std::int64_t output = 0;
    std::int64_t stride = 1;
    std::int64_t dilation = 1;
    std::int64_t padding = 0;  // The padding before the first element.
};

struct Convolution {
    ConvAxis y;
    ConvAxis x;
    std::int64_t batches = 0;
    std::int64_t inputChannels = 0;
    std::int64_t filterChannels =
        0;  // The filter's last length. It is below inputChannels if the channels are grouped.
    std::int64_t outputChannels = 0;

    // The number of input elements under one position of the filter.
    std::int64_t patchSize() const { return product({y.filter, x.filter, inputChannels}); }
};

Convolution convolutionOf(const KernelCall& call);
Convolution depthwiseConvolutionOf(const KernelCall& call);
Convolution transposedConvolutionOf(const KernelCall& call);

// The weights, which are input 1, must be float32 for float32 data, and integers for int8 or int16 data.
void requireMatchingWeights(KernelCall& call, Operand data);
// The reference kernels unpack int4 weights to int8 each time that they run.
void unpackInt4Weights(KernelCall& call);

// A convolution with integer data looks at its operands a second time to work out its multipliers.
void inspectForScales(KernelCall& call, Operand data, Operand bias);

// A transposed convolution of int16 adds up its result, and widens its bias, in 64 bits.
void requestInt16TransposeScratch(KernelCall& call);

}  // namespace stowage::micro
