#pragma once

#include <cstdint>
#include <string>
#include <vector>

// Writes small TFLite files by the format's field numbers, without the product's schema.
namespace stowage::test {

struct TfliteTensor {
    std::string name;
    std::vector<std::int32_t> shape;
    std::int8_t type = 9;  // int8
    bool constant = false;
    bool variable = false;
};

struct TfliteOp {
    std::int32_t code = 0;
    std::vector<std::int32_t> inputs;
    std::vector<std::int32_t> outputs;
    std::vector<std::int32_t> subgraphs;
};

struct TfliteGraph {
    std::vector<TfliteTensor> tensors;
    std::vector<std::int32_t> inputs;
    std::vector<std::int32_t> outputs;
    std::vector<TfliteOp> ops;
};

std::string buildTflite(const std::vector<TfliteGraph>& graphs, const std::vector<std::int32_t>& offlinePlan = {});

}  // namespace stowage::test
