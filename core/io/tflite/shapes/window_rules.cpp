// Operators on images, whose axes are the batch, the spatial ones and then the channels.
#include "core/io/tflite/shapes/rules.h"

namespace stowage::tflite {
namespace {

struct Window {
    std::int64_t length = 0;
    std::int64_t stride = 0;
    std::int64_t dilation = 1;
};

std::int64_t windowCount(std::int64_t length, Padding padding, const Window& window) {
    if (window.stride < 1 || window.dilation < 1) cannotRun("a stride or a dilation is not positive");
    if (padding == Padding::Same) return (length + window.stride - 1) / window.stride;
    const std::int64_t reach = (window.length - 1) * window.dilation + 1;
    if (reach > length) cannotRun("a window of {} does not fit in a length of {}", reach, length);
    return (length - reach) / window.stride + 1;
}

void slideWindows(Call& call, Padding padding, std::initializer_list<Window> windows, std::int64_t channels) {
    TensorShape shape = call.shape(0, windows.size() + 2);
    for (std::size_t axis = 1; const Window& window : windows) {
        shape[axis] = windowCount(shape[axis], padding, window);
        ++axis;
    }
    shape.back() = channels;
    call.setResult(std::move(shape));
}

std::int64_t exactQuotient(std::int64_t length, std::int64_t divisor) {
    if (divisor < 1 || length % divisor != 0) cannotRun("a length of {} is not a multiple of {}", length, divisor);
    return length / divisor;
}

// The filter's axes are the output channels, the height, the width and the input channels of one group.
void convolution(Call& call) {
    const auto options = call.options<Conv2dOptionsT>();
    const TensorShape& filter = call.shape(1, 4);
    const std::int64_t groups = exactQuotient(call.shape(0, 4)[3], filter[3]);
    exactQuotient(filter[0], groups);
    const Window height{filter[1], options.stride_h, options.dilation_h};
    const Window width{filter[2], options.stride_w, options.dilation_w};
    slideWindows(call, options.padding, {height, width}, filter[0]);
}

// The filter's axes are 1, the height, the width and the output channels.
void depthwiseConvolution(Call& call) {
    const auto options = call.options<DepthwiseOptionsT>();
    const TensorShape& filter = call.shape(1, 4);
    exactQuotient(filter[3], call.shape(0, 4)[3]);
    const Window height{filter[1], options.stride_h, options.dilation_h};
    const Window width{filter[2], options.stride_w, options.dilation_w};
    slideWindows(call, options.padding, {height, width}, filter[3]);
}

// The filter's axes are the depth, the height, the width, the input channels and the output channels.
void convolution3d(Call& call) {
    const auto options = call.options<Conv3dOptionsT>();
    const TensorShape& filter = call.shape(1, 5);
    if (call.shape(0, 5)[4] != filter[3]) cannotRun("its filter is for {}", counted(filter[3], "channel"));
    const Window depth{filter[0], options.stride_d, options.dilation_d};
    const Window height{filter[1], options.stride_h, options.dilation_h};
    const Window width{filter[2], options.stride_w, options.dilation_w};
    slideWindows(call, options.padding, {depth, height, width}, filter[4]);
}

void pooling(Call& call) {
    const auto options = call.options<PoolOptionsT>();
    const Window height{options.window_h, options.stride_h};
    const Window width{options.window_w, options.stride_w};
    slideWindows(call, options.padding, {height, width}, call.shape(0, 4)[3]);
}

// The operands are the result's shape, the filter and the image.
void transposedConvolution(Call& call) {
    const TensorShape shape = call.integers(0);
    const std::int64_t batch = call.shape(2, shape.size()).at(0);
    if (shape[0] != batch) cannotRun("its result is fixed at {}, but the batch is {}", describe(shape), batch);
    call.setResult(shape);
}

void resizeImage(Call& call) {
    const TensorShape& image = call.shape(0, 4);
    const auto size = call.integers(1);
    call.setResult({image[0], size.at(0), size.at(1), image[3]});
}

// Multiplies two lengths, which keeps a chain of products within 64 bits.
std::int64_t scaledLength(std::int64_t length, std::int64_t factor) {
    if (!hasValidLengths({length, factor})) cannotRun("a length of {} cannot be multiplied by {}", length, factor);
    return length * factor;
}

void spaceToDepth(Call& call) {
    const TensorShape& image = call.shape(0, 4);
    const std::int64_t block = call.options<SpaceToDepthOptionsT>().block_size;
    const std::int64_t channels = scaledLength(image[3], block * block);
    call.setResult({image[0], exactQuotient(image[1], block), exactQuotient(image[2], block), channels});
}

void depthToSpace(Call& call) {
    const TensorShape& image = call.shape(0, 4);
    const std::int64_t block = call.options<DepthToSpaceOptionsT>().block_size;
    call.setResult({image[0], image[1] * block, image[2] * block, exactQuotient(image[3], block * block)});
}

void spaceToBatch(Call& call) {
    TensorShape shape = call.shape(0);
    const auto blocks = call.integers(1);
    const auto padding = call.integers(2);
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        const std::int64_t padded = shape.at(index + 1) + padding.at(2 * index) + padding.at(2 * index + 1);
        shape[index + 1] = exactQuotient(padded, blocks[index]);
        shape[0] = scaledLength(shape[0], blocks[index]);
    }
    call.setResult(std::move(shape));
}

void batchToSpace(Call& call) {
    TensorShape shape = call.shape(0);
    const auto blocks = call.integers(1);
    const auto crops = call.integers(2);
    for (std::size_t index = 0; index < blocks.size(); ++index) {
        const std::int64_t cropped = crops.at(2 * index) + crops.at(2 * index + 1);
        shape.at(index + 1) = scaledLength(shape.at(index + 1), blocks[index]) - cropped;
        shape[0] = exactQuotient(shape[0], blocks[index]);
    }
    call.setResult(std::move(shape));
}

}  // namespace

std::span<const Rule> windowRules() {
    // clang-format off
    static constexpr auto rules = std::to_array<Rule>({
        {"CONV_2D", convolution}, {"DEPTHWISE_CONV_2D", depthwiseConvolution}, {"CONV_3D", convolution3d},
        {"TRANSPOSE_CONV", transposedConvolution}, {"CONV_3D_TRANSPOSE", transposedConvolution},
        {"AVERAGE_POOL_2D", pooling}, {"MAX_POOL_2D", pooling}, {"L2_POOL_2D", pooling, ShapePriority::Operator},
        {"RESIZE_BILINEAR", resizeImage}, {"RESIZE_NEAREST_NEIGHBOR", resizeImage},
        {"SPACE_TO_DEPTH", spaceToDepth, ShapePriority::Operator}, {"DEPTH_TO_SPACE", depthToSpace, ShapePriority::Operator},
        {"SPACE_TO_BATCH_ND", spaceToBatch}, {"BATCH_TO_SPACE_ND", batchToSpace},
    });
    // clang-format on
    return rules;
}

}  // namespace stowage::tflite
