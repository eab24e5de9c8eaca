#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

// Writes small TFLite files by the format's field numbers, without the product's schema.
namespace stowage::test {

using TfliteNumbers = std::vector<std::int32_t>;

struct TfliteTensor {
    std::string name;
    TfliteNumbers shape;
    std::int8_t type = 9;  // int8
    bool constant = false;
    bool variable = false;
    TfliteNumbers signature;
    bool hasRank = false;
    TfliteNumbers data;      // A tensor with data is a constant too.
    std::size_t scales = 0;  // The number of quantization scales. Each is 1, with a zero point of 0.
    std::int32_t quantizedDimension = 0;
};

struct TfliteOptions {
    int type = 0;  // The table's number in its union.
    std::map<int, std::variant<std::int32_t, TfliteNumbers>> fields;
    bool inSecondUnion = false;
};

struct TfliteOp {
    std::int32_t code = 0;
    TfliteNumbers inputs;
    TfliteNumbers outputs;
    TfliteOptions options;
    std::string customCode;
    std::map<std::string, std::int32_t> customOptions;
};

struct TfliteGraph {
    std::vector<TfliteTensor> tensors;
    TfliteNumbers inputs;
    TfliteNumbers outputs;
    std::vector<TfliteOp> ops;
};

// Returns the code of a builtin operator such as "CONV_2D".
std::int32_t tfliteCode(std::string_view type);

// Returns a constant vector of int32.
TfliteTensor tfliteVector(const TfliteNumbers& values);

std::string buildTflite(const std::vector<TfliteGraph>& graphs, const TfliteNumbers& offlinePlan = {});

// Returns a model whose lists of tensors and operators repeat one entry, which makes a huge model quick to write.
std::string buildRepetitiveTflite(std::size_t tensors, std::size_t ops);

}  // namespace stowage::test
