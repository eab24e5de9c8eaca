#include "core/io/tflite/tflite_reuse.h"

#include <unordered_map>

namespace stowage::tflite {
namespace {

// clang-format off
constexpr auto views = std::to_array<std::string_view>({
    "BITCAST", "EXPAND_DIMS", "RESHAPE", "SQUEEZE", "STABLEHLO_RESHAPE",
});

// Each element of the result depends only on the elements at its own position.
constexpr auto elementWise = std::to_array<std::string_view>({
    "ABS", "ADD", "ATAN2", "BITWISE_XOR", "CAST", "CEIL", "COS", "DEQUANTIZE", "DIV", "ELU", "EQUAL", "EXP",
    "FAKE_QUANT", "FLOOR", "FLOOR_DIV", "FLOOR_MOD", "GELU", "GREATER", "GREATER_EQUAL", "HARD_SWISH", "LEAKY_RELU",
    "LESS", "LESS_EQUAL", "LOG", "LOGICAL_AND", "LOGICAL_NOT", "LOGICAL_OR", "LOGISTIC", "MAXIMUM", "MINIMUM", "MUL",
    "NEG", "NOT_EQUAL", "POW", "PRELU", "QUANTIZE", "RELU", "RELU6", "RELU_0_TO_1", "RELU_N1_TO_1", "RIGHT_SHIFT",
    "ROUND", "RSQRT", "SELECT", "SELECT_V2", "SIGN", "SIN", "SQRT", "SQUARE", "SQUARED_DIFFERENCE", "SUB", "TANH",
});

// These operators read a whole row before they write it.
constexpr auto rowWise = std::to_array<std::string_view>({"L2_NORMALIZATION", "LOG_SOFTMAX", "SOFTMAX"});

constexpr auto complex = std::to_array<std::string_view>({
    "AVERAGE_POOL_2D", "BATCH_MATMUL", "CONV_2D", "CONV_3D", "DEPTHWISE_CONV_2D", "FULLY_CONNECTED", "L2_POOL_2D",
    "MAX_POOL_2D", "RESIZE_BILINEAR", "RESIZE_NEAREST_NEIGHBOR", "TRANSPOSE_CONV",
});
// clang-format on

enum class ReuseKind : std::uint8_t { View, ElementWise, RowWise, Complex };

std::unordered_map<std::string_view, ReuseKind> indexReuseKinds() {
    std::unordered_map<std::string_view, ReuseKind> kinds;
    for (const std::string_view type : views) kinds[type] = ReuseKind::View;
    for (const std::string_view type : elementWise) kinds[type] = ReuseKind::ElementWise;
    for (const std::string_view type : rowWise) kinds[type] = ReuseKind::RowWise;
    for (const std::string_view type : complex) kinds[type] = ReuseKind::Complex;
    return kinds;
}

}  // namespace

void markReuse(Op& op) {
    static const auto kinds = indexReuseKinds();
    const auto found = kinds.find(op.type);
    if (found == kinds.end()) return;
    const ReuseKind kind = found->second;
    op.view = kind == ReuseKind::View;
    if (kind != ReuseKind::Complex) op.inPlace = InPlace::Allowed;
    if (kind == ReuseKind::ElementWise) op.fusion = FusionKind::Simple;
    if (kind == ReuseKind::Complex) op.fusion = FusionKind::Complex;
}

}  // namespace stowage::tflite
