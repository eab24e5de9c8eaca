#pragma once

#include "core/io/onnx/call.h"

#include <span>

namespace stowage::onnx {

// How the operators of one row shape their results, and what the reuse passes may do with them.
struct Rule {
    enum class Kind : std::uint8_t {
        Plain,
        View,           // The result is its first input's bytes.
        ElementWise,    // It may run in place, and may fuse.
        RowWise,        // It may run in place.
        Kernel,         // It may start a fused group.
        Random,         // Its result is no constant.
        DataDependent,  // The values in its inputs decide how long its result is.
    };

    std::string_view types;  // The operators' names, separated by spaces.
    void (*infer)(Call&) = nullptr;
    Kind kind = Kind::Plain;
};

// Returns null for an operator without a rule. If, Loop, Scan and SequenceMap are in control_flow.cpp instead.
const Rule* findRule(std::string_view domain, std::string_view type);

// Says whether the node is an If, Loop, Scan or SequenceMap. What any other operator passes to its bodies is unknown.
bool isControlFlow(const Node& node);

// Each family has a file in the rules folder.
std::span<const Rule> elementWiseRules();
std::span<const Rule> experimentalRules();
std::span<const Rule> generatorRules();
std::span<const Rule> indexingRules();
std::span<const Rule> layoutRules();
std::span<const Rule> machineLearningRules();
std::span<const Rule> matrixRules();
std::span<const Rule> microsoftAttentionRules();
std::span<const Rule> microsoftKernelRules();
std::span<const Rule> microsoftTensorRules();
std::span<const Rule> nchwcRules();
std::span<const Rule> reductionRules();
std::span<const Rule> sequenceRules();
std::span<const Rule> windowRules();

// Gives each ReorderInput node the attribute `block_size`, if the weights of the NCHWc convolutions reveal it.
void noteChannelBlockSize(Program& program);

// Applies the rule of an operator of the default domain.
void inferAs(std::string_view type, Call& call);

// The other domains share these helpers with the default one.
void copyInputShape(Call& call);
void copyShapeWithType(Call& call, Type type);
void multiplyInto(Call& call, Type type, std::size_t second);
Shape matrixProduct(Shape a, Shape b);
Shape gemmShape(const Call& call, std::size_t b);
Shape convolved(const Call& call, std::size_t weights, bool channelsLast);
Shape pooled(Call& call, bool channelsLast);
Shape gathered(const Call& call, std::int64_t axis);
Shape concatenated(const std::vector<Shape>& shapes, std::int64_t axis);

}  // namespace stowage::onnx
