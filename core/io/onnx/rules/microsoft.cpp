// The com.microsoft operators that ONNX Runtime's optimisers and quantisers write.
#include "core/io/onnx/rules.h"

namespace stowage::onnx {
namespace {

using Kind = Rule::Kind;

Shape withLast(Shape shape, Dim length) {
    shape.at(shape.size() - 1) = length;
    return shape;
}

void setResult(Call& call, Type type, Shape shape) {
    call.out() = {.type = type, .shape = std::move(shape)};
}

// The weights project the input to queries, keys and values at once. The cache holds keys and values together.
void packedAttention(Call& call, std::size_t past) {
    const Integers sizes = call.integers("qkv_hidden_sizes");
    const Dim hidden = sizes.empty() ? call.length(1, 1) / 3 : sizes.at(2);
    const Dim heads = call.integer("num_heads");
    call.out().shape = withLast(call.shape(0), hidden);
    call.out(1).shape = {2, call.length(0, 0), heads, call.length(0, 1) + (call.has(past) ? call.length(past, 3) : 0),
                         hidden / heads};
    if (call.integer("past_present_share_buffer", 0) != 0) call.out(1).shape = call.shape(past);
}

void quantizedAttention(Call& call) {
    call.out().type = call.out(1).type = call.in(2).type;
    packedAttention(call, 8);
}

void multiHeadAttention(Call& call) {
    const Dim heads = call.integer("num_heads");
    const Dim batch = call.length(0, 0);
    const Dim keySize = call.shape(0).size() == 5 ? call.length(0, 4) : call.length(0, 2) / heads;
    Dim valueSize = keySize;
    if (call.has(2)) valueSize = call.shape(2).size() == 4 ? call.length(2, 3) : call.length(2, 2) / heads;
    call.out().shape = {batch, call.length(0, 1), heads * valueSize};
    Dim steps = call.has(1) ? call.length(1, call.shape(1).size() == 4 ? 2 : 1) : call.length(0, 1);
    // With its past length as an input, the cache is allocated in full beforehand.
    if (call.has(6)) steps = call.length(6, 2) + (call.has(8) ? 0 : steps);
    call.out(1).shape = {batch, heads, steps, keySize};
    call.out(2).shape = {batch, heads, steps, valueSize};
    call.out(3).shape = {batch, heads, call.length(0, 1), steps};
}

// Where the total length is known only at run time, the cache is taken to grow by the new steps.
void groupQueryAttention(Call& call) {
    const Dim heads = call.integer("num_heads");
    const Dim keyHeads = call.integer("kv_num_heads");
    const Dim headSize = call.length(0, 2) / (call.has(1) ? heads : heads + 2 * keyHeads);
    call.out().shape = withLast(call.shape(0), heads * headSize);
    const Dim past = call.has(3) ? call.length(3, 2) : 0;
    const Dim total = call.has(6) ? call.lengthIn(6) : Dim();
    const Dim steps = total && past ? std::max(*total, *past) : past + call.length(0, 1);
    for (const std::size_t result : {1, 2}) {
        call.out(result) = {
            .type = call.in(call.has(3) ? 3 : 0).type,
            .shape = Shape{call.length(0, 0), keyHeads, steps, call.has(3) ? call.length(3, 3) : headSize}};
    }
    call.out(3).shape = {call.length(0, 0), heads, call.length(0, 1), total ? total : steps};
}

void embedAndNormalise(Call& call, Type type) {
    call.out().type = call.out(2).type = type;
    call.out(1).type = Type::Int32;
    call.out().shape = call.out(2).shape = joined(call.shape(0), {call.length(2, 1)});
    call.out(1).shape = {call.length(0, 0)};
}

void skipAndNormalise(Call& call) {
    call.out(1).type = call.out(2).type = Type::Float;
    call.out().shape = call.out(3).shape = call.shape(0);
    call.out(1).shape = call.out(2).shape = withLast(call.shape(0), 1);
}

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

// Bytes that are not of a 4-bit type hold several values each.
void gatherQuantized(Call& call) {
    call.out().type = call.in(2).type;
    const Shape shape = gathered(call, call.integer("gather_axis", 0));
    call.out().shape = call.in(0).type == Type::Uint8
                           ? withLast(shape, call.length(0, -1) * (Dim(8) / call.integer("bits", 4)))
                           : shape;
}

// Each tensor is followed by its scale and its zero point.
void quantizedConcat(Call& call) {
    call.out().type = call.in(1).type;
    std::vector<Shape> shapes;
    for (std::size_t input = 2; input < call.inputCount(); input += 3) shapes.push_back(call.shape(input));
    call.out().shape = concatenated(shapes, call.integer("axis"));
}

void quantizedGlobalPool(Call& call) {
    Shape shape(call.shape(0).size(), 1);
    for (const std::int64_t axis : {0, call.integer("channels_last", 0) != 0 ? -1 : 1})
        shape[call.axis(0, axis)] = call.length(0, axis);
    call.out().shape = std::move(shape);
}

void biasDropout(Call& call) {
    call.out(1).type = Type::Bool;
    call.out().shape = call.out(1).shape = call.shape(0);
}

// The weights have their channels last too, so the window's lengths are on other axes than usual.
void convolveChannelsLast(Call& call) {
    Value weights{.shape = joined({call.length(1, 0), call.length(1, -1)}, axesOf(call.shape(1), 1, -1))};
    call.out().shape = convolved(Call(call.node(), {&call.in(0), &weights}), 1, true);
}

constexpr auto microsoftTable = std::to_array<Rule>({
    {"BiasAdd BiasGelu FastGelu QLinearLeakyRelu QLinearSigmoid QuickGelu", copyInputShape, Kind::ElementWise},
    {"BiasSoftmax GroupNorm QLinearSoftmax", copyInputShape, Kind::RowWise},
    {"MemcpyFromHost MemcpyToHost MoE QMoE", copyInputShape},
    {"BiasDropout", biasDropout},
    {"BiasSplitGelu", [](Call& call) { call.out().shape = withLast(call.shape(0), call.length(0, -1) / 2); }},
    {"SkipGroupNorm", [](Call& call) { call.out().shape = call.out(1).shape = call.shape(0); }},
    {"SimplifiedLayerNormalization", [](Call& call) { findRule("", "LayerNormalization")->infer(call); },
     Kind::RowWise},
    {"SkipLayerNormalization SkipSimplifiedLayerNormalization", skipAndNormalise, Kind::RowWise},
    {"EmbedLayerNormalization", [](Call& call) { embedAndNormalise(call, call.in(2).type); }},
    {"QEmbedLayerNormalization", [](Call& call) { embedAndNormalise(call, Type::Float); }},

    {"Attention", [](Call& call) { packedAttention(call, 4); }},
    {"QAttention", quantizedAttention},
    {"MultiHeadAttention", multiHeadAttention},
    {"GroupQueryAttention", groupQueryAttention},
    {"DynamicQuantizeLSTM", inferRecurrent},

    {"FusedMatMul TransposeMatMul GemmFastGelu DynamicQuantizeMatMul", fusedMatMul, Kind::Kernel},
    {"MatMulIntegerToFloat",
     [](Call& call) { setResult(call, call.in(2).type, matrixProduct(call.shape(0), call.shape(1))); }, Kind::Kernel},
    {"MatMulBnb4 MatMulNBits", [](Call& call) { call.out().shape = withLast(call.shape(0), call.integer("N")); },
     Kind::Kernel},
    {"FusedGemm", [](Call& call) { call.out().shape = gemmShape(call, 1); }, Kind::Kernel},
    {"QGemm", [](Call& call) { setResult(call, call.has(8) ? call.in(8).type : Type::Float, gemmShape(call, 3)); },
     Kind::Kernel},
    {"GatherBlockQuantized", gatherQuantized},

    {"FusedConv", [](Call& call) { call.out().shape = convolved(call, 1, false); }, Kind::Kernel},
    {"NhwcConv NhwcFusedConv", convolveChannelsLast, Kind::Kernel},
    {"NhwcMaxPool", [](Call& call) { call.out().shape = pooled(call, true); }, Kind::Kernel},
    {"QLinearAveragePool", [](Call& call) { call.out().shape = pooled(call, call.integer("channels_last", 0) != 0); },
     Kind::Kernel},
    {"QLinearGlobalAveragePool", quantizedGlobalPool, Kind::Kernel},
    {"QLinearAdd QLinearMul", [](Call& call) { call.out().shape = broadcast(call.shape(0), call.shape(3)); },
     Kind::ElementWise},
    {"QLinearWhere",
     [](Call& call) {
         setResult(call, call.in(1).type, broadcast(call.shape(0), broadcast(call.shape(1), call.shape(4))));
     },
     Kind::ElementWise},
    {"QLinearConcat", quantizedConcat},
});

}  // namespace

std::span<const Rule> microsoftRules() {
    return microsoftTable;
}

}  // namespace stowage::onnx
