// Espressif's ESP-NN kernels for the ESP32-S3. Each scratch size is that of the library's get_scratch_size function for
// the variant that the shapes select. The constant terms leave room to align each part for the vector unit.
#include "core/tflite/micro/kernels/window.h"

namespace stowage::micro {
namespace {

// How far the last position of the filter reaches beyond the input, as the library overestimates it.
std::int64_t overhangOf(const ConvAxis& axis) {
    return axis.output * axis.stride + axis.filter - 1 - axis.input;
}

std::int64_t paddingAfter(const ConvAxis& axis) {
    return std::max<std::int64_t>(overhangOf(axis), 0);
}

bool isPadded(const Convolution& conv) {
    return conv.x.padding > 0 || conv.y.padding > 0;
}

// The bytes of an input that has been given more columns and rows.
Bytes paddedInputSize(const Convolution& conv, std::int64_t columns, std::int64_t rows, std::int64_t channels) {
    return product({conv.x.input + columns, conv.y.input + rows, channels});
}

Bytes pointwiseScratchSize(const Convolution& conv) {
    const std::int64_t channels = alignUp(conv.inputChannels, 8);
    const std::int64_t pixels = product({conv.x.input, conv.y.input});
    const Bytes transposed = pixels < 8 ? 0 : 16 * channels;
    const Bytes widenedInput = channels == conv.inputChannels ? 0 : product({pixels, channels});
    return widenedInput + product({channels, conv.outputChannels}) + transposed + 64;
}

Bytes espConvScratchSize(const Convolution& conv) {
    if (conv.x.filter == 1 && conv.y.filter == 1 && conv.x.stride == 1 && conv.y.stride == 1)
        return pointwiseScratchSize(conv);
    const Bytes sums = intSize * conv.outputChannels;
    const std::int64_t filterRow = product({conv.x.filter, conv.inputChannels});
    // Rows that are too short for the vector unit are copied into one column for each patch.
    if (filterRow < 16 && conv.patchSize() >= 16)
        return sums + product({conv.outputChannels + 1, alignUp(conv.patchSize(), 16)}) + 96;

    Bytes size = sums + 64;
    size += product({conv.x.filter, conv.y.filter, alignUp(conv.inputChannels, 16), conv.outputChannels});
    size += product({alignUp(filterRow, 16), conv.y.filter, conv.outputChannels});
    if (isPadded(conv)) size += paddedInputSize(conv, 2 * conv.x.padding, 2 * conv.y.padding, conv.inputChannels);
    if (paddingAfter(conv.x) > 0 || paddingAfter(conv.y) > 0)
        size += paddedInputSize(conv, paddingAfter(conv.x), paddingAfter(conv.y), conv.inputChannels);
    return size;
}

// The input is padded as a whole if that takes at most 40 KiB, and otherwise three rows at a time.
Bytes alignedDepthwise3x3Size(const Convolution& conv) {
    constexpr Bytes mostAtOnce = Bytes{40} * 1024;
    const std::int64_t columns = isPadded(conv) ? 2 * conv.x.padding : overhangOf(conv.x);
    const std::int64_t rows = isPadded(conv) ? 2 * conv.y.padding : overhangOf(conv.y);
    Bytes input = columns == 0 && rows == 0 ? 0 : paddedInputSize(conv, columns, rows, conv.inputChannels);
    if (input > mostAtOnce) input = product({conv.x.input + columns, 3, conv.inputChannels});
    return conv.patchSize() + input + 16;
}

// The channels of the filter, the input and the result are all padded to a multiple of 16.
Bytes widenedDepthwise3x3Size(const Convolution& conv) {
    const std::int64_t channels = alignUp(conv.inputChannels, 16);
    const Bytes input = paddedInputSize(conv, 2 * conv.x.padding + paddingAfter(conv.x),
                                        2 * conv.y.padding + paddingAfter(conv.y), channels);
    return 9 * channels + input + product({conv.x.output, conv.y.output, channels}) + 64;
}

// The channels are padded to a multiple of 8, in int16 copies of the filter and the input, and in all else.
Bytes widenedDepthwiseSize(const Convolution& conv) {
    const std::int64_t channels = alignUp(conv.inputChannels, 8);
    const Bytes copies =
        2 * (product({conv.x.filter, conv.y.filter, channels}) + paddedInputSize(conv, 0, 0, channels));
    return alignUp(copies + product({conv.x.output, conv.y.output, channels}), 16) + 3 * intSize * channels + 16;
}

Bytes espDepthwiseScratchSize(const Convolution& conv, std::int64_t multiplier) {
    constexpr Bytes mostAtOnce = Bytes{48} * 1024;
    const std::int64_t channels = conv.inputChannels;
    const Bytes filterAsInt16 = product({2, conv.patchSize(), multiplier});
    const Bytes bothAsInt16 = filterAsInt16 + 2 * paddedInputSize(conv, 0, 0, channels);
    if (multiplier != 1) return (multiplier % 4 == 0 ? bothAsInt16 : 0) + 32;
    if (channels % 8 != 0) return channels > 3 ? widenedDepthwiseSize(conv) : 32;
    const bool is3x3 = conv.x.filter == 3 && conv.y.filter == 3;
    if (is3x3 && channels % 16 == 0) return alignedDepthwise3x3Size(conv);
    if (is3x3 && channels > 8) return widenedDepthwise3x3Size(conv);
    if (is3x3 || bothAsInt16 <= mostAtOnce) return bothAsInt16 + 32;
    return filterAsInt16 + product({2, conv.x.input, conv.y.filter, channels}) + 32;
}

void espConv(KernelCall& call) {
    if (isOneOf(call, i8)) call.requestScratch(espConvScratchSize(convolutionOf(call)));
}

void espDepthwiseConv(KernelCall& call) {
    const std::int64_t multiplier = call.options<tflite::DepthwiseOptionsT>().depth_multiplier;
    if (isOneOf(call, i8)) call.requestScratch(espDepthwiseScratchSize(depthwiseConvolutionOf(call), multiplier));
}

// The kernel takes the second length for that of a row, whatever the number of dimensions.
void espSoftmax(KernelCall& call) {
    if (!isOneOf(call, i8) || !isOneOf(call, i8, out(0))) return;
    const bool isVector = call.rank(in(0)) == 1;
    if (isVector) call.markAsEstimate("its kernel sizes its scratch by a second dimension that it does not have");
    call.requestScratch(intSize * call.length(in(0), isVector ? 0 : 1));
}

}  // namespace

std::span<const Kernel> espNnKernels() {
    // clang-format off
    static constexpr auto kernels = std::to_array<Kernel>({
        {"CONV_2D",           convOptions,   60, steps<asReference, espConv>},
        {"DEPTHWISE_CONV_2D", convOptions,   60, steps<asReference, espDepthwiseConv>},
        {"SOFTMAX",           intOptions(1), 64, steps<asReference, espSoftmax>},
    });
    // clang-format on
    return kernels;
}

}  // namespace stowage::micro
