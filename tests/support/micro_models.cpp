#include "tests/support/micro_models.h"

#include <numeric>

namespace stowage::test {
namespace {

// The format's numbers for element types and for padding.
constexpr std::int8_t asFloat = 0;
constexpr std::int8_t asInt32 = 2;
constexpr std::int8_t asInt64 = 4;
constexpr std::int8_t asBool = 6;
constexpr std::int8_t asInt16 = 7;
constexpr std::int8_t asInt8 = 9;
constexpr int samePadding = 0;
constexpr int validPadding = 1;

TfliteTensor activation(TfliteNumbers shape, std::int8_t type = asInt8) {
    return {.shape = std::move(shape), .type = type, .scales = type == asFloat || type == asBool ? 0U : 1U};
}

// The data is long enough for any element type. With a `channelAxis`, each channel has a scale of its own.
TfliteTensor weights(const TfliteNumbers& shape, std::int8_t type = asInt8, int channelAxis = -1) {
    TfliteTensor tensor = activation(shape, type);
    tensor.data.resize(std::accumulate(shape.begin(), shape.end(), 2, std::multiplies()));
    if (channelAxis >= 0) {
        tensor.scales = shape[channelAxis];
        tensor.quantizedDimension = channelAxis;
    }
    return tensor;
}

TfliteOptions windowOptions(int table, int padding, int stride) {
    return {table, {{0, padding}, {1, stride}, {2, stride}}};
}

TfliteGraph convolution(int window, int padding, std::int8_t type) {
    const int side = padding == samePadding ? 12 : 13 - window;
    const bool isFloat = type == asFloat;
    const std::int8_t sums = type == asInt16 ? asInt64 : asInt32;
    return oneOperator("CONV_2D",
                       {activation({1, 12, 12, 8}, type),
                        isFloat ? weights({16, window, window, 8}, type) : weights({16, window, window, 8}, asInt8, 0),
                        isFloat ? weights({16}, type) : weights({16}, sums, 0), activation({1, side, side, 16}, type)},
                       windowOptions(1, padding, 1));
}

TfliteGraph depthwise(int multiplier) {
    TfliteOptions options = windowOptions(2, samePadding, 2);
    options.fields[3] = multiplier;
    const int channels = 16 * multiplier;
    return oneOperator("DEPTHWISE_CONV_2D",
                       {activation({1, 12, 12, 16}), weights({1, 3, 3, channels}, asInt8, 3),
                        weights({channels}, asInt32, 0), activation({1, 6, 6, channels})},
                       options);
}

TfliteGraph transposedConvolution() {
    TfliteGraph graph = oneOperator("TRANSPOSE_CONV",
                                    {activation({1, 6, 6, 8}), weights({4, 3, 3, 8}, asInt8, 0),
                                     tfliteVector({1, 12, 12, 4}), activation({1, 12, 12, 4})},
                                    windowOptions(49, samePadding, 2));
    graph.ops[0].inputs = {2, 1, 0};
    return graph;
}

TfliteGraph averagePool() {
    TfliteOptions options = windowOptions(5, validPadding, 2);
    options.fields[3] = options.fields[4] = 2;
    return oneOperator("AVERAGE_POOL_2D", {activation({1, 32, 32, 8}), activation({1, 16, 16, 8})}, options);
}

TfliteGraph fullyConnected(int channelAxis) {
    return oneOperator("FULLY_CONNECTED",
                       {activation({1, 900}), weights({10, 900}, asInt8, channelAxis),
                        weights({10}, asInt32, channelAxis), activation({1, 10})},
                       {8});
}

TfliteGraph svdf() {
    TfliteTensor state = activation({1, 16 * 8}, asInt16);
    state.variable = true;
    return oneOperator("SVDF",
                       {activation({1, 40}), weights({16, 40}), weights({16, 8}, asInt16), weights({16}, asInt32),
                        state, activation({1, 16})},
                       {6, {{0, 1}, {1, 1}}});
}

std::vector<TfliteGraph> choice() {
    const TfliteTensor values = activation({1, 300}, asFloat);
    TfliteGraph caller = oneOperator("IF", {activation({1}, asBool), values, values}, {92, {{0, 1}, {1, 2}}});
    caller.inputs = {0, 1};
    return {caller, oneOperator("ABS", {values, values}), oneOperator("NEG", {values, values})};
}

}  // namespace

TfliteGraph oneOperator(std::string_view type, std::vector<TfliteTensor> tensors, TfliteOptions options) {
    const auto result = static_cast<std::int32_t>(tensors.size()) - 1;
    TfliteNumbers operands(result);
    std::iota(operands.begin(), operands.end(), 0);
    return {std::move(tensors), {0}, {result}, {{tfliteCode(type), operands, {result}, std::move(options)}}};
}

std::string microModel(const std::string& name) {
    static const std::map<std::string, std::vector<TfliteGraph>> models{
        {"conv 3x3", {convolution(3, samePadding, asInt8)}},
        {"conv 3x3 valid", {convolution(3, validPadding, asInt8)}},
        {"conv 1x1", {convolution(1, validPadding, asInt8)}},
        {"conv int16", {convolution(3, samePadding, asInt16)}},
        {"conv float", {convolution(3, samePadding, asFloat)}},
        {"depthwise", {depthwise(1)}},
        {"depthwise x2", {depthwise(2)}},
        {"transposed conv", {transposedConvolution()}},
        {"average pool", {averagePool()}},
        {"dense", {fullyConnected(-1)}},
        {"dense per channel", {fullyConnected(0)}},
        {"svdf", {svdf()}},
        {"mean", {oneOperator("MEAN", {activation({1, 16, 16, 8}), tfliteVector({1, 2}), activation({1, 8})}, {27})}},
        {"add", {oneOperator("ADD", {activation({1, 800}), weights({800}), activation({1, 800})}, {11})}},
        {"tiny relu", {oneOperator("RELU", {activation({4}), activation({4})})}},
        {"if", choice()},
    };
    return buildTflite(models.at(name));
}

}  // namespace stowage::test
