#pragma once

#include "core/io/tflite/shapes/call.h"

// The shapes that TFLite's kernels give their results, as a table for each family of operators.
namespace stowage::tflite {

// Says which shape TFLite Micro goes by where the file's differs from the operator's.
enum class ShapePriority : std::uint8_t {
    File,
    Operator,  // The kernel puts its own shape in place of the file's, or refuses the model.
};

struct Rule {
    std::string_view type;
    void (*infer)(Call&) = nullptr;
    ShapePriority priority = ShapePriority::File;
};

// Returns null for an operator that has no rule. Those that pass their operands to subgraphs are in Inference instead.
const Rule* findRule(const Node& node);

std::span<const Rule> elementWiseRules();
std::span<const Rule> windowRules();
std::span<const Rule> matrixRules();
std::span<const Rule> layoutRules();
std::span<const Rule> indexingRules();
std::span<const Rule> reducingRules();
std::span<const Rule> generatingRules();
std::span<const Rule> customRules();

}  // namespace stowage::tflite
