// The com.microsoft matrix products, convolutions and poolings, which are mostly fused or quantised.
#include "core/io/onnx/rules.h"

namespace stowage::onnx {
namespace {

using Kind = Rule::Kind;

void fusedMatMul(Call& call) {
    const auto operand = [&](std::size_t input, std::string_view batchFlag, std::string_view flag) {
        Shape shape = call.shape(input);
        if (shape.size() > 2 && call.integer(batchFlag, 0) != 0)
            std::rotate(shape.begin(), shape.begin() + 1, shape.end() - 1);
        if (shape.size() > 1 && call.integer(flag, 0) != 0) std::swap(shape.back(), shape[shape.size() - 2]);
        return shape;
    };
    call.out().shape = matrixProduct(operand(0, "transBatchA", "transA"), operand(1, "transBatchB", "transB"));
}

// The weights are N by K, and are transposed unless `transB` is 0.
void multiplyByPackedWeights(Call& call) {
    const bool isTransposed = call.integer("transB", 1) != 0;
    call.out().shape = withLast(call.shape(0), call.integer(isTransposed ? "N" : "K"));
}

void quantizedGemm(Call& call) {
    call.out().type = call.has(8) ? call.in(8).type : Type::Float;
    call.out().shape = gemmShape(call, 3);
}

// The weights have their channels last too, so the window's lengths are on other axes than usual.
void convolveChannelsLast(Call& call) {
    const Value weights{.shape = joined({call.length(1, 0), call.length(1, -1)}, axesOf(call.shape(1), 1, -1))};
    call.out().shape = convolved(Call(call.node(), {&call.in(0), &weights}), 1, true);
}

// The third input takes the place of the attribute `pads`, and counts even if `auto_pad` is VALID.
void convolveTransposedWithPads(Call& call) {
    Node node{.attributes = call.node().attributes};
    if (call.text("auto_pad") == "VALID")
        std::erase_if(node.attributes, [](const proto::Attribute& attribute) { return attribute.name == "auto_pad"; });
    if (call.has(2)) node.attributes.push_back({.name = "pads", .numbers = call.numbersIn(2)});
    Call standard(node, {&call.in(0), &call.in(1)});
    inferAs("ConvTranspose", standard);
    call.out() = standard.out();
}

void embedWords(Call& call) {
    call.out().type = call.in(1).type;
    call.out().shape = {call.length(0, 0), call.length(1, 0)};
}

void quantizedGlobalPool(Call& call) {
    Shape shape(call.shape(0).size(), 1);
    for (const std::int64_t axis : {0, call.integer("channels_last", 0) != 0 ? -1 : 1})
        shape[call.axis(0, axis)] = call.length(0, axis);
    call.out().shape = std::move(shape);
}

void cropAndResize(Call& call) {
    call.out().shape = joined({call.length(1, 0), call.length(0, 1)}, call.lengthsIn(3));
}

constexpr auto microsoftKernelTable = std::to_array<Rule>({
    {"DynamicQuantizeMatMul FusedMatMul GemmFastGelu TransposeMatMul", fusedMatMul, Kind::Kernel},
    {"MatMulInteger16", [](Call& call) { multiplyInto(call, Type::Int32, 1); }, Kind::Kernel},
    {"MatMulIntegerToFloat", [](Call& call) { multiplyInto(call, call.in(2).type, 1); }, Kind::Kernel},
    {"MatMulBnb4 MatMulNBits", multiplyByPackedWeights, Kind::Kernel},
    {"MatMulFpQ4", [](Call& call) { call.out().shape = matrixProduct(call.shape(0), call.lengthsIn(2)); },
     Kind::Kernel},
    {"FusedGemm SparseToDenseMatMul", [](Call& call) { call.out().shape = gemmShape(call, 1); }, Kind::Kernel},
    {"QGemm", quantizedGemm, Kind::Kernel},
    {"CDist", [](Call& call) { call.out().shape = {call.length(0, 0), call.length(1, 0)}; }},
    {"Inverse MoE QMoE", copyInputShape},

    {"FusedConv", [](Call& call) { call.out().shape = convolved(call, 1, false); }, Kind::Kernel},
    {"NhwcConv NhwcFusedConv", convolveChannelsLast, Kind::Kernel},
    {"ConvTransposeWithDynamicPads", convolveTransposedWithPads, Kind::Kernel},
    {"WordConvEmbedding", embedWords},
    {"MaxpoolWithMask", [](Call& call) { call.out().shape = pooled(call, false); }, Kind::Kernel},
    {"NhwcMaxPool", [](Call& call) { call.out().shape = pooled(call, true); }, Kind::Kernel},
    {"QLinearAveragePool", [](Call& call) { call.out().shape = pooled(call, call.integer("channels_last", 0) != 0); },
     Kind::Kernel},
    {"QLinearGlobalAveragePool", quantizedGlobalPool, Kind::Kernel},
    {"CropAndResize", cropAndResize},
});

}  // namespace

std::span<const Rule> microsoftKernelRules() {
    return microsoftKernelTable;
}

}  // namespace stowage::onnx
