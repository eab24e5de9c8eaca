#pragma once

#include "core/io/onnx/program.h"

namespace stowage::onnx {

// The program's tensors and ops, without sizes; so it is the same for all dimensions. A tensor's `source` says which
// slot it stands for.
Document translate(const Program& program);

std::string sourceOf(SlotId slot);

}  // namespace stowage::onnx
