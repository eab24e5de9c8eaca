// Operators of the default domain that ONNX has dropped or never had, and that ONNX Runtime runs.
#include "core/io/onnx/rules.h"

namespace stowage::onnx {
namespace {

using Kind = Rule::Kind;

// The border is left, top, right and bottom. A `scale` is the result's height and width.
void crop(Call& call) {
    const Integers border = call.integers("border");
    const Integers scale = call.integers("scale");
    const Dim height = scale.empty() ? call.length(0, 2) - border.at(1) - border.at(3) : scale.at(0);
    const Dim width = scale.empty() ? call.length(0, 3) - border.at(0) - border.at(2) : scale.at(1);
    call.out().shape = {call.length(0, 0), call.length(0, 1), height, width};
}

constexpr auto experimentalTable = std::to_array<Rule>({
    {"Affine ImageScaler ParametricSoftplus Scale ScaledTanh", copyInputShape, Kind::ElementWise},
    {"MemcpyFromHost MemcpyToHost", [](Call& call) { call.out() = call.in(0); }},
    {"Crop", crop},
    {"DynamicSlice", [](Call& call) { inferAs("Slice", call); }},
});

}  // namespace

std::span<const Rule> experimentalRules() {
    return experimentalTable;
}

}  // namespace stowage::onnx
