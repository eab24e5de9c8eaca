#pragma once

#include "core/io/onnx/program.h"

namespace stowage::onnx {

// Builds the program's tensors and ops without sizes, so the result is the same for all dimensions. A tensor's `source`
// says which symbol it stands for.
Document translate(const Program& program);

std::string sourceOf(SymbolId symbol);

}  // namespace stowage::onnx
