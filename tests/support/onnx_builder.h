#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Small ONNX files, written field by field. Each function returns the bytes of one field of its message.
namespace stowage::test::onnx {

using Names = std::vector<std::string>;

inline constexpr int float32 = 1;
inline constexpr int int32 = 6;
inline constexpr int int64 = 7;
inline constexpr int boolean = 9;

// Of a node.
std::string integers(const std::string& name, const std::vector<std::int64_t>& values);
std::string text(const std::string& name, const std::string& value);
std::string subgraph(const std::string& name, const std::string& graph);
std::string reference(const std::string& name, const std::string& target);
std::string domain(const std::string& name);

// Of a graph. A node is named after its first output, and axes are numbers or names.
std::string node(const std::string& type, const Names& inputs, const Names& outputs, const std::string& extras = {});
std::string input(const std::string& name, const Names& axes, int type = float32);
std::string output(const std::string& name);
std::string stated(const std::string& name, const Names& axes, int type = float32);
std::string constant(const std::string& name, const std::vector<std::int64_t>& values, bool scalar = false);
std::string weights(const std::string& name, const std::vector<std::int64_t>& lengths);

// Of a model, in the domain "local". Its nodes are made by `node`.
std::string function(const std::string& name, const Names& inputs, const Names& outputs, const std::string& nodes);

std::string model(const std::string& graph, const std::string& functions = {});

}  // namespace stowage::test::onnx
