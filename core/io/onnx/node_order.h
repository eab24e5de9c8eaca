#pragma once

#include "core/io/onnx/proto.h"

namespace stowage::onnx {

// Keeps the file's order, except that a node is moved after the nodes that it reads from.
// Rejects a cycle.
std::vector<const proto::Node*> topologicalOrder(const proto::Graph& graph);

}  // namespace stowage::onnx
