// Operators that slide a window over images or signals, or resample them.
#include "core/io/onnx/rules.h"

#include <cmath>

namespace stowage::onnx {
namespace {

using Kind = Rule::Kind;

// The attributes of a window, along one spatial axis.
struct Window {
    Dim extent;  // The kernel's length, including dilation.
    Dim stride;
    Dim padBefore;
    Dim padAfter;
};

std::vector<Window> windowsOf(const Call& call, const Shape& kernel) {
    const std::size_t rank = kernel.size();
    const Integers strides = call.integers("strides", Integers(rank, 1));
    const Integers dilations = call.integers("dilations", Integers(rank, 1));
    const Integers pads =
        call.text("auto_pad") == "VALID" ? Integers(2 * rank) : call.integers("pads", Integers(2 * rank));
    std::vector<Window> windows;
    windows.reserve(rank);
    for (std::size_t axis = 0; axis < rank; ++axis)
        windows.push_back(
            {(kernel[axis] - 1) * dilations.at(axis) + 1, strides.at(axis), pads.at(axis), pads.at(axis + rank)});
    return windows;
}

Shape kernelOf(const Call& call, std::optional<std::size_t> weights) {
    const Integers declared = call.integers("kernel_shape");
    return declared.empty() && weights ? axesOf(call.shape(*weights), 2) : Shape(declared.begin(), declared.end());
}

Dim windowCount(const Call& call, Dim length, const Window& window) {
    if (call.text("auto_pad").starts_with("SAME")) return divideUp(length, window.stride);
    const Dim travel = length + window.padBefore + window.padAfter - window.extent;
    if (call.integer("ceil_mode", 0) == 0) return travel / window.stride + 1;
    // A last window that would start in the padding is dropped.
    const Dim count = divideUp(travel, window.stride) + 1;
    const Dim beyond = (count - 1) * window.stride - length - window.padBefore;
    return beyond && *beyond >= 0 ? count - 1 : count;
}

Shape convolvedShape(const Call& call, const Shape& kernel, Dim channels, bool channelsLast) {
    if (call.shape(0).size() != kernel.size() + 2) throw ShapeMismatch("its window has another rank than its input");
    Shape shape = call.shape(0);
    for (std::size_t axis = channelsLast ? 1 : 2; const Window& window : windowsOf(call, kernel)) {
        const Dim positions = windowCount(call, shape[axis], window);
        if (positions && *positions < 1 && shape[axis] != 0)
            throw ShapeMismatch(fmt::format("{} is smaller than its window", describe(call.shape(0))));
        shape[axis++] = positions;
    }
    (channelsLast ? shape.back() : shape[1]) = channels;
    return shape;
}

Shape transposedConvolvedShape(const Call& call, const Shape& kernel, Dim channels) {
    const Integers extra = call.integers("output_padding", Integers(kernel.size()));
    Shape shape{call.length(0, 0), channels};
    for (const Window& window : windowsOf(call, kernel)) {
        const Dim length = call.shape(0).at(shape.size());
        const Dim full = (length - 1) * window.stride + window.extent + extra.at(shape.size() - 2);
        Dim padding = window.padBefore + window.padAfter;
        // SAME trims the result to a multiple of the stride, and never lengthens it.
        if (call.text("auto_pad").starts_with("SAME")) {
            const Dim excess = full - length * window.stride;
            padding = excess && *excess < 0 ? 0 : excess;
        }
        shape.push_back(full - padding);
    }
    return shape;
}

void transposedConvolution(Call& call) {
    Shape shape = transposedConvolvedShape(call, kernelOf(call, 1), call.length(1, 1) * call.integer("group", 1));
    const Integers declared = call.integers("output_shape");
    const auto count = std::min(std::ssize(declared), std::ssize(shape) - 2);
    std::copy(declared.end() - count, declared.end(), shape.end() - count);
    call.out().shape = std::move(shape);
}

void pool(Call& call) {
    call.out(1).type = Type::Int64;
    call.out().shape = call.out(1).shape = pooled(call, false);
}

void globalPool(Call& call) {
    call.out().shape = joined(axesOf(call.shape(0), 0, 2), Shape(axesOf(call.shape(0), 2).size(), 1));
}

void unpool(Call& call) {
    call.out().shape =
        call.has(2) ? call.lengthsIn(2) : transposedConvolvedShape(call, kernelOf(call, {}), call.length(0, 1));
}

void convolveInto(Call& call, Type type, std::size_t weights) {
    call.out().type = type;
    call.out().shape = convolved(call, weights, call.integer("channels_last", 0) != 0);
}

// The state holds the past positions that the window reaches.
void causalConvolution(Call& call) {
    copyInputShape(call);
    const bool hasUsualLayout =
        call.shape(0).size() == 3 && call.integer("channels_last", 0) == 0 && call.integer("state_window", 0) == 0;
    if (!call.has(3) && !hasUsualLayout) throw ShapeUnknown("there is no shape rule for this layout of its state");
    const Dim reach = (call.length(1, -1) - 1) * call.integer("dilation", 1);
    call.out(1).shape = call.has(3) ? call.shape(3) : withLast(call.shape(0), reach);
}

// Runtimes multiply in single precision, and a length can come out one less than it would exactly.
Dim scaled(Dim length, Number scale) {
    if (!length) return {};
    return dimFrom(std::floor(static_cast<float>(*length) * static_cast<float>(scale.toDouble())));
}

// With the aspect ratio kept, the sizes are only bounds.
Shape keepAspectRatio(const Call& call, const Shape& lengths, Shape sizes) {
    const std::string policy = call.text("keep_aspect_ratio_policy", "stretch");
    if (policy == "stretch") return sizes;
    Numbers ratios;
    for (std::size_t axis = 0; axis < sizes.size(); ++axis)
        ratios.push_back(numberFrom(sizes[axis]) / numberFrom(lengths.at(axis)));
    if (ratios.empty() || !product(joined(sizes, lengths))) return Shape(sizes.size());
    const Number ratio = policy == "not_larger" ? std::ranges::min(ratios) : std::ranges::max(ratios);
    for (std::size_t axis = 0; axis < sizes.size(); ++axis)
        sizes[axis] = dimFrom(std::round((ratio * numberFrom(lengths[axis])).toDouble()));
    return sizes;
}

void resize(Call& call) {
    Shape shape = call.shape(0);
    call.out().shape = Shape(shape.size());
    std::vector<std::size_t> axes;
    for (const std::int64_t axis : call.integers("axes")) axes.push_back(call.axis(0, axis));
    for (std::size_t axis = 0; axis < shape.size() && !call.attribute("axes"); ++axis) axes.push_back(axis);
    Shape lengths;
    for (const std::size_t axis : axes) lengths.push_back(shape[axis]);
    if (call.has(3) && product(call.shape(3)) != 0) {
        lengths = keepAspectRatio(call, lengths, call.lengthsIn(3));
    } else {
        const proto::Attribute* declared = call.attribute("scales");
        const Numbers& scales = declared ? declared->numbers : call.numbersIn(call.inputCount() == 2 ? 1 : 2);
        for (std::size_t index = 0; index < lengths.size(); ++index)
            lengths[index] = scaled(lengths[index], scales.at(index));
    }
    for (std::size_t index = 0; index < axes.size(); ++index) shape[axes[index]] = lengths.at(index);
    call.out().shape = std::move(shape);
}

void roiAlign(Call& call) {
    call.out().shape = {call.length(1, 0), call.length(0, 1), call.integer("output_height", 1),
                        call.integer("output_width", 1)};
}

void roiPool(Call& call) {
    call.out().shape = {call.length(1, 0), call.length(0, 1), call.integers("pooled_shape").at(0),
                        call.integers("pooled_shape").at(1)};
}

void fourier(Call& call) {
    Shape shape = call.shape(0);
    const Integers axis = call.integersFrom("axis", 2);
    const std::int64_t usual = call.node().opset < 20 ? 1 : -2;
    Dim& length = shape[call.axis(0, axis.empty() ? usual : axis.front())];
    const bool half = call.integer("onesided", 0) != 0;
    const bool toReal = half && call.integer("inverse", 0) != 0;
    if (toReal) length = 2 * (length - 1);
    if (call.has(1)) length = call.lengthIn(1);
    if (half && !toReal) length = length / 2 + 1;
    shape.back() = toReal ? 1 : 2;
    call.out().shape = std::move(shape);
}

void shortTimeFourier(Call& call) {
    Dim frame = call.has(2) ? call.length(2, 0) : call.length(0, 1);
    if (call.has(3)) frame = call.lengthIn(3);
    call.out().shape = {call.length(0, 0), (call.length(0, 1) - frame) / call.lengthIn(1) + 1,
                        call.integer("onesided", 1) != 0 ? frame / 2 + 1 : frame, 2};
}

constexpr auto windowTable = std::to_array<Rule>({
    {"Conv DeformConv", [](Call& call) { convolveInto(call, call.in(0).type, 1); }, Kind::Kernel},
    {"ConvInteger", [](Call& call) { convolveInto(call, Type::Int32, 1); }, Kind::Kernel},
    {"QLinearConv", [](Call& call) { convolveInto(call, call.in(7).type, 3); }, Kind::Kernel},
    {"ConvTranspose", transposedConvolution, Kind::Kernel},
    {"CausalConvWithState", causalConvolution},
    {"AveragePool LpPool MaxPool", pool, Kind::Kernel},
    {"GlobalAveragePool GlobalLpPool GlobalMaxPool", globalPool, Kind::Kernel},
    {"MaxUnpool", unpool},
    {"Resize Upsample", resize, Kind::Kernel},
    {"GridSample",
     [](Call& call) { call.out().shape = joined(axesOf(call.shape(0), 0, 2), axesOf(call.shape(1), 1, -1)); }},
    {"RoiAlign", roiAlign},
    {"MaxRoiPool", roiPool},
    {"DFT", fourier},
    {"STFT", shortTimeFourier},
});

}  // namespace

Shape convolved(const Call& call, std::size_t weights, bool channelsLast) {
    return convolvedShape(call, kernelOf(call, weights), call.length(weights, 0), channelsLast);
}

Shape pooled(Call& call, bool channelsLast) {
    const bool isDilated = std::ranges::any_of(call.integers("dilations"), [](auto dilation) { return dilation > 1; });
    if (isDilated && call.text("auto_pad").starts_with("SAME"))
        call.assume(
            "a dilated pooling with SAME padding is sized as ONNX specifies; ONNX Runtime may give a smaller result");
    return convolvedShape(call, kernelOf(call, {}), call.length(0, channelsLast ? -1 : 1), channelsLast);
}

std::span<const Rule> windowRules() {
    return windowTable;
}

}  // namespace stowage::onnx
