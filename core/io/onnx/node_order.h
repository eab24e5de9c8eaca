#pragma once

#include "core/io/onnx/proto.h"

namespace stowage::onnx {

// The file's order as far as the data allows: a node that stands before one that it reads from waits for that one.
// Rejects a cycle.
std::vector<const proto::Node*> inRunningOrder(const proto::Graph& graph);

}  // namespace stowage::onnx
