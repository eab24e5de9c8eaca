// The com.microsoft operators that work element by element, normalise, or pick and rearrange elements.
#include "core/io/onnx/rules.h"

namespace stowage::onnx {
namespace {

using Kind = Rule::Kind;

void biasDropout(Call& call) {
    call.out(1).type = Type::Bool;
    call.out().shape = call.out(1).shape = call.shape(0);
}

void murmurHash(Call& call) {
    copyShapeWithType(call, call.integer("positive", 1) != 0 ? Type::Uint32 : Type::Int32);
}

void quantizedWhere(Call& call) {
    call.out().type = call.in(1).type;
    call.out().shape = broadcast(call.shape(0), broadcast(call.shape(1), call.shape(4)));
}

void skipAndNormalise(Call& call) {
    call.out(1).type = call.out(2).type = Type::Float;
    call.out().shape = call.out(3).shape = call.shape(0);
    call.out(1).shape = call.out(2).shape = withLast(call.shape(0), 1);
}

void embedAndNormalise(Call& call, Type type) {
    call.out().type = call.out(2).type = type;
    call.out(1).type = Type::Int32;
    call.out().shape = call.out(2).shape = joined(call.shape(0), {call.length(2, 1)});
    call.out(1).shape = {call.length(0, 0)};
}

// Bytes that are not of a 4-bit type hold several values each.
void gatherQuantized(Call& call) {
    call.out().type = call.in(2).type;
    Shape shape = gathered(call, call.integer("gather_axis", 0));
    const Dim valuesInElement = call.in(0).type == Type::Uint8 ? Dim(8) / call.integer("bits", 4) : 1;
    if (!shape.empty()) shape.back() = shape.back() * valuesInElement;
    call.out().shape = std::move(shape);
}

// Each tensor is followed by its scale and its zero point.
void quantizedConcat(Call& call) {
    call.out().type = call.in(1).type;
    std::vector<Shape> shapes;
    for (std::size_t input = 2; input < call.inputCount(); input += 3) shapes.push_back(call.shape(input));
    call.out().shape = concatenated(shapes, call.integer("axis"));
}

// The windows' positions take the place of the axis, and their content becomes a new last axis.
void unfold(Call& call) {
    const Dim window = call.integer("size");
    Shape shape = call.shape(0);
    Dim& length = shape[call.axis(0, call.integer("dim", -1))];
    length = (length - window) / call.integer("step", 1) + 1;
    call.out().shape = joined(shape, {window});
}

// The results are the distinct values, each element's index among them, and their counts.
void uniqueWithCounts(Call& call) {
    call.out().shape = Shape(1);
    call.out(1) = {.type = Type::Int64, .shape = call.in(0).shape};
    call.out(2) = {.type = Type::Int64, .shape = Shape(1)};
}

constexpr auto microsoftTensorTable = std::to_array<Rule>({
    {"BiasAdd BiasGelu FastGelu QLinearLeakyRelu QLinearSigmoid QuickGelu SampleOp", copyInputShape, Kind::ElementWise},
    {"BiasDropout", biasDropout},
    {"BiasSplitGelu", [](Call& call) { call.out().shape = withLast(call.shape(0), call.length(0, -1) / 2); }},
    {"MurmurHash3", murmurHash},
    {"QLinearAdd QLinearMul", [](Call& call) { call.out().shape = broadcast(call.shape(0), call.shape(3)); },
     Kind::ElementWise},
    {"QLinearWhere", quantizedWhere, Kind::ElementWise},

    {"BiasSoftmax GroupNorm QLinearSoftmax", copyInputShape, Kind::RowWise},
    {"SkipGroupNorm", [](Call& call) { call.out().shape = call.out(1).shape = call.shape(0); }},
    {"SkipLayerNormalization SkipSimplifiedLayerNormalization", skipAndNormalise, Kind::RowWise},
    {"EmbedLayerNormalization", [](Call& call) { embedAndNormalise(call, call.in(2).type); }},
    {"QEmbedLayerNormalization", [](Call& call) { embedAndNormalise(call, Type::Float); }},

    {"ExpandDims", [](Call& call) { inferAs("Unsqueeze", call); }, Kind::View},
    {"GatherBlockQuantized", gatherQuantized},
    {"QLinearConcat", quantizedConcat},
    {"UnfoldTensor", unfold},
    {"Unique", uniqueWithCounts, Kind::DataDependent},
    {"DynamicTimeWarping", [](Call& call) { call.out() = {.type = Type::Int32, .shape = Shape{2, Dim()}}; },
     Kind::DataDependent},
    {"Tokenizer", [](Call& call) { call.out().type = Type::String; }, Kind::DataDependent},
});

}  // namespace

std::span<const Rule> microsoftTensorRules() {
    return microsoftTensorTable;
}

}  // namespace stowage::onnx
