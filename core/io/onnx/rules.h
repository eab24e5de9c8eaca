#pragma once

#include "core/io/onnx/call.h"

#include <span>

namespace stowage::onnx {

// How the operators of one row shape their results, and what the reuse passes may do with them.
struct Rule {
    enum class Kind : std::uint8_t {
        Plain,
        View,         // The result is its first input's bytes.
        ElementWise,  // It may run in place, and may fuse.
        RowWise,      // It may run in place.
        Kernel,       // It may start a fused group.
        Random,       // Its result is no constant.
    };

    std::string_view types;  // The operators' names, separated by spaces.
    void (*infer)(Call&) = nullptr;
    Kind kind = Kind::Plain;
};

// Returns null for an operator without a rule. If, Loop, Scan and SequenceMap are in control_flow.cpp instead.
const Rule* findRule(std::string_view domain, std::string_view type);

// Each family has a file in the rules folder.
std::span<const Rule> elementWiseRules();
std::span<const Rule> generatorRules();
std::span<const Rule> indexingRules();
std::span<const Rule> layoutRules();
std::span<const Rule> matrixRules();
std::span<const Rule> microsoftRules();
std::span<const Rule> reductionRules();
std::span<const Rule> sequenceRules();
std::span<const Rule> windowRules();

// The com.microsoft operators share these helpers with the standard ones.
void copyInputShape(Call& call);
Shape matrixProduct(Shape a, Shape b);
Shape gemmShape(const Call& call, std::size_t b);
Shape convolved(const Call& call, std::size_t weights, bool channelsLast);
Shape pooled(const Call& call, bool channelsLast);
Shape gathered(const Call& call, std::int64_t axis);
Shape concatenated(const std::vector<Shape>& shapes, std::int64_t axis);
void inferRecurrent(Call& call);

}  // namespace stowage::onnx
