// The com.microsoft.nchwc operators, which ONNX Runtime's optimiser writes. They keep channels in blocks of 8 or 16,
// depending on the processor that the model was optimised on.
#include "core/io/onnx/rules.h"

#include <set>

namespace stowage::onnx {
namespace {

using Kind = Rule::Kind;

constexpr std::int64_t narrowBlock = 8;
constexpr std::int64_t wideBlock = 16;

Dim paddedToBlocks(Dim channels, Dim block) {
    return divideUp(channels, block) * block;
}

void reorderInput(Call& call) {
    const bool channelsLast = call.integer("channels_last", 0) != 0;
    const Dim channels = call.length(0, channelsLast ? -1 : 1);
    const Dim padded = paddedToBlocks(channels, call.integer("block_size", wideBlock));
    if (!call.attribute("block_size") && padded != paddedToBlocks(channels, narrowBlock))
        call.assume(
            "ReorderInput is taken to pad channels to a multiple of 16, as with AVX-512; other processors pad to 8");
    const Shape image = channelsLast ? axesOf(call.shape(0), 1, -1) : axesOf(call.shape(0), 2);
    call.out().shape = joined({call.length(0, 0), padded}, image);
}

void reorderOutput(Call& call) {
    const Shape batch{call.length(0, 0)};
    const Shape channels{call.integer("channels")};
    const Shape image = axesOf(call.shape(0), 2);
    const bool channelsLast = call.integer("channels_last", 0) != 0;
    call.out().shape = joined(batch, channelsLast ? joined(image, channels) : joined(channels, image));
}

void convolveBlocks(Call& call) {
    call.out().shape = convolved(call, 1, false);
}

constexpr auto nchwcTable = std::to_array<Rule>({
    {"ReorderInput", reorderInput},
    {"ReorderOutput", reorderOutput},
    {"Conv", convolveBlocks, Kind::Kernel},
    {"AveragePool MaxPool", [](Call& call) { call.out().shape = pooled(call, false); }, Kind::Kernel},
    {"GlobalAveragePool GlobalMaxPool", [](Call& call) { inferAs("GlobalMaxPool", call); }, Kind::Kernel},
    {"Upsample", [](Call& call) { inferAs("Upsample", call); }, Kind::Kernel},
});

bool hasRule(const Node& node, void (*infer)(Call&)) {
    return node.rule && node.rule->infer == infer;
}

// Returns the shape of an NCHWc convolution's weights, and an empty shape for any other node.
Shape blockedWeightsOf(const Program& program, const Node& node) {
    if (!hasRule(node, convolveBlocks) || node.inputs.size() < 2 || !node.inputs[1]) return {};
    const std::optional<Value>& weights = program.symbols[*node.inputs[1]].initializer;
    return weights ? weights->shape.value_or(Shape()) : Shape();
}

}  // namespace

// The weights are padded to whole blocks too. A number of channels that 16 does not divide proves blocks of 8. Failing
// that, blocks of 16 give the right padding for every tensor that a convolution reads.
void noteChannelBlockSize(Program& program) {
    const auto isNarrow = [](Dim channels) { return channels && *channels % wideBlock != 0; };
    std::set<std::optional<SymbolId>> reordered;
    std::set<std::optional<SymbolId>> readByConvolutions;
    bool hasNarrowBlocks = false;
    for (const Node& node : program.main.nodes) {
        if (hasRule(node, reorderInput)) reordered.insert(node.outputs.begin(), node.outputs.end());
        const Shape weights = blockedWeightsOf(program, node);
        if (weights.size() != 4) continue;
        readByConvolutions.insert(node.inputs[0]);
        // A depthwise convolution has one input channel in its weights, whatever the blocks are.
        const bool showsInputPadding = reordered.contains(node.inputs[0]) && weights[1] != 1;
        if (isNarrow(weights[0]) || (showsInputPadding && isNarrow(weights[1]))) hasNarrowBlocks = true;
    }
    for (Node& node : program.main.nodes) {
        if (!hasRule(node, reorderInput) || node.outputs.empty()) continue;
        if (hasNarrowBlocks || readByConvolutions.contains(node.outputs[0]))
            node.attributes.push_back({.name = "block_size", .numbers = {hasNarrowBlocks ? narrowBlock : wideBlock}});
    }
}

std::span<const Rule> nchwcRules() {
    return nchwcTable;
}

}  // namespace stowage::onnx
