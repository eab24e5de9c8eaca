#pragma once

#include "tests/support/tflite_builder.h"

namespace stowage::test {

// Returns a small TFLite file that TFLite Micro can load, such as "conv 3x3". Each exercises one rule for its arena.
std::string microModel(const std::string& name);

// Returns a graph of one operator, whose result is the last tensor. The first tensor is the graph's input.
TfliteGraph oneOperator(std::string_view type, std::vector<TfliteTensor> tensors, TfliteOptions options = {});

}  // namespace stowage::test
