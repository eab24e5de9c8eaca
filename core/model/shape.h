#pragma once

#include "core/model/tensor_graph.h"

namespace stowage {

// Returns the width of an element. It knows the usual spellings: "f32", "float32", "float", "int4", "bf16", "bool".
std::optional<int> bitsOf(std::string_view dtype);

// Elements are packed and the total is rounded up to a byte. Anything larger than maxBytes comes out as maxBytes,
// which validation refuses. No dimension may be negative.
Bytes packedSize(const TensorShape& shape, int bits);

std::optional<Bytes> sizeFromShape(const TensorDetails& details);

// "int8 [1, 96, 96, 3] NHWC", with as many of the three parts as are known.
std::string formatShape(const TensorDetails& details);

}  // namespace stowage
