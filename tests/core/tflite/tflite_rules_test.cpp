// The shape rule of each family of TFLite operators.
#include "tests/support/fixtures.h"
#include "tests/support/registry.h"
#include "tests/support/tflite_builder.h"

#include <fmt/ranges.h>

#include <numeric>

using namespace stowage;
using namespace stowage::test;

namespace {

struct Example {
    std::string type;
    std::vector<TfliteTensor> operands;
    std::string results;  // Their shapes, with "?" for one that is unknown.
    TfliteOptions options;
};

// Returns an operand that has this shape.
TfliteTensor of(TfliteNumbers shape) {
    return {.shape = std::move(shape)};
}

// Returns an operand that has these values.
TfliteTensor is(const TfliteNumbers& values) {
    return tfliteVector(values);
}

// Returns a recurrent layer's many operands, of which only some matter.
std::vector<TfliteTensor> sparse(const std::map<std::size_t, TfliteNumbers>& shapes) {
    std::vector<TfliteTensor> operands(shapes.rbegin()->first + 1);
    for (const auto& [position, shape] : shapes) operands[position].shape = shape;
    return operands;
}

constexpr int valid = 1;

// clang-format off
std::vector<Example> examples() {
    const TfliteTensor image = of({2, 9, 12, 4});
    const TfliteTensor block = of({2, 3, 4});
    const TfliteTensor runTimeIndex{.shape = {1}, .type = 2};
    return {
        {"SOFTMAX", {block}, "[2,3,4]"},
        {"MUL", {of({5, 1, 3}), of({4, 1})}, "[5,4,3]"},
        {"MUL", {of({2}), of({3})}, "?"},
        {"SELECT", {of({2}), block, block}, "[2,3,4]"},
        {"SELECT_V2", {of({5, 1, 1, 1}), block, of({})}, "[5,2,3,4]"},

        {"CONV_2D", {image, of({8, 3, 3, 4})}, "[2,5,4,8]", {1, {{1, 3}, {2, 2}}}},
        {"CONV_2D", {image, of({8, 3, 2, 2})}, "[2,5,11,8]", {1, {{0, valid}, {1, 1}, {2, 1}, {5, 2}}}},
        {"CONV_2D", {image, of({8, 3, 3, 3})}, "?", {1, {{1, 1}, {2, 1}}}},
        {"DEPTHWISE_CONV_2D", {image, of({1, 3, 3, 8})}, "[2,7,8,8]", {2, {{0, valid}, {1, 1}, {2, 1}, {5, 2}}}},
        {"CONV_3D", {of({1, 8, 8, 8, 2}), of({1, 2, 3, 2, 5})}, "[1,4,7,2,5]", {106, {{0, valid}, {1, 2}, {2, 3}, {3, 1}}}},
        {"MAX_POOL_2D", {image}, "[2,4,5,4]", {5, {{0, valid}, {1, 2}, {2, 2}, {3, 4}, {4, 2}}}},
        {"MAX_POOL_2D", {image}, "?", {5, {{0, valid}, {1, 1}, {2, 1}, {3, 13}, {4, 1}}}},
        {"TRANSPOSE_CONV", {is({2, 18, 24, 3}), of({3, 2, 2, 4}), image}, "[2,18,24,3]"},
        {"RESIZE_BILINEAR", {image, is({5, 6})}, "[2,5,6,4]"},
        {"SPACE_TO_DEPTH", {image}, "[2,3,4,36]", {19, {{0, 3}}}},
        {"DEPTH_TO_SPACE", {image}, "[2,18,24,1]", {94, {{0, 2}}}},
        {"SPACE_TO_BATCH_ND", {image, is({2, 3}), is({1, 0, 0, 0})}, "[12,5,4,4]"},
        {"BATCH_TO_SPACE_ND", {image, is({2, 1}), is({1, 0, 0, 2})}, "[1,17,10,4]"},

        {"FULLY_CONNECTED", {block, of({7, 4})}, "[6,7]"},
        {"FULLY_CONNECTED", {block, of({7, 4})}, "[2,3,7]", {8, {{2, 1}}}},
        {"FULLY_CONNECTED", {block, of({7, 5})}, "?"},
        {"BATCH_MATMUL", {block, of({5, 1, 6, 4})}, "[5,2,3,6]", {101, {{1, 1}}}},
        {"SVDF", {of({2, 5}), of({8, 5}), of({8, 3}), of({4}), of({2, 24})}, "[2,4]", {6, {{0, 2}}}},
        {"RNN", {of({2, 4}), of({6, 4}), of({6, 6}), of({6}), of({2, 6})}, "[2,6]"},
        {"UNIDIRECTIONAL_SEQUENCE_LSTM", sparse({{0, {2, 3, 4}}, {4, {8, 4}}, {8, {8, 6}}, {18, {2, 6}}}), "[2,3,6]"},
        {"UNIDIRECTIONAL_SEQUENCE_LSTM", sparse({{0, {5, 3, 4}}, {4, {8, 4}}, {8, {8, 6}}, {18, {2, 6}}}), "?"},
        {"BIDIRECTIONAL_SEQUENCE_RNN", sparse({{0, {2, 3, 4}}, {1, {6, 4}}, {2, {6, 6}}, {4, {3, 6}}, {6, {5, 5}}, {8, {3, 5}}}),
         "[2,3,11]", {70, {{0, 1}, {2, 1}}}},

        {"RESHAPE", {block}, "[4,6]", {17, {{0, TfliteNumbers{4, -1}}}}},
        {"SQUEEZE", {of({1, 3, 1})}, "[3]"},
        {"SQUEEZE", {of({1, 3, 1})}, "[1,3]", {30, {{0, TfliteNumbers{-1}}}}},
        {"EXPAND_DIMS", {block, is({-1})}, "[2,3,4,1]"},
        {"BITCAST", {is({1, 2})}, "[2,4]"},
        {"TRANSPOSE", {block, is({2, 0, 1})}, "[4,2,3]"},
        {"CONCATENATION", {block, of({2, 5, 4})}, "[2,8,4]", {10, {{0, -2}}}},
        {"CONCATENATION", {block, of({2, 5, 4})}, "?"},
        {"PACK", {of({3, 4}), of({3, 4})}, "[3,2,4]", {59, {{1, 1}}}},
        {"UNPACK", {block}, "[3,4] [3,4]"},
        {"SPLIT", {is({2}), block}, "[2,3,2] [2,3,2]"},
        {"SPLIT_V", {block, is({1, -1}), is({2})}, "[2,3,1] [2,3,3]"},
        {"PAD", {block, is({0, 0, 1, 2, 3, 0})}, "[2,6,7]"},
        {"TILE", {block, is({1, 2, 3})}, "[2,6,12]"},
        {"DILATE", {block, is({1, 2, 3})}, "[2,5,10]"},
        {"BROADCAST_TO", {of({3, 1}), is({2, 3, 4})}, "[2,3,4]"},
        {"MATRIX_DIAG", {block}, "[2,3,4,4]"},
        {"ONE_HOT", {block, is({9})}, "[2,3,4,9]", {61, {{0, -1}}}},

        {"SLICE", {block, is({0, 1, 1}), is({-1, -1, 2})}, "[2,2,2]"},
        {"SLICE", {of({8}), runTimeIndex, is({3})}, "[3]"},
        {"STRIDED_SLICE", {block, is({0, -1}), is({9, -9}), is({1, -2})}, "[2,2,4]"},
        {"STRIDED_SLICE", {block, is({0, 0, 1}), is({0, 0, 0}), is({1, 1, 1})}, "[2,3,1,3]", {32, {{1, 4}, {2, 1}, {3, 2}}}},
        {"STRIDED_SLICE", {block, runTimeIndex, runTimeIndex, is({1})}, "[3,4]", {32, {{4, 1}}}},
        {"STRIDED_SLICE", {block, runTimeIndex, runTimeIndex, is({1})}, "?"},
        {"GATHER", {block, of({2, 7})}, "[2,7,4]", {23, {{0, 1}, {1, 1}}}},
        {"GATHER_ND", {block, of({7, 2})}, "[7,4]"},
        {"EMBEDDING_LOOKUP", {of({7}), block}, "[7,3,4]"},
        {"TOPK_V2", {block, is({2})}, "[2,3,2] [2,3,2]"},
        {"NON_MAX_SUPPRESSION_V5", {of({9, 4}), of({9}), is({5})}, "[5] [5] []"},
        {"UNIQUE", {of({7})}, "? [7]"},

        {"MEAN", {block, is({1, -2})}, "[2,4]"},
        {"SUM", {block, is({0, 2})}, "[1,3,1]", {27, {{0, 1}}}},
        {"ARG_MAX", {block, is({-1})}, "[2,3]"},
        {"SEGMENT_SUM", {of({3, 4}), is({0, 0, 1})}, "[2,4]"},
        {"SEGMENT_SUM", {block, of({2})}, "?"},
        {"UNSORTED_SEGMENT_MAX", {block, of({2, 3}), is({6})}, "[6,4]"},
        {"RFFT2D", {block, is({4, 8})}, "[2,4,5]"},

        {"SHAPE", {block}, "[3]"},
        {"RANGE", {is({10}), is({0}), is({-3})}, "[4]"},
        {"SCATTER_ND", {of({2, 1}), of({2}), is({8})}, "[8]"},
        {"MULTINOMIAL", {of({2, 9}), is({5})}, "[2,5]"},
    };
}
// clang-format on

// The file stores no shape for a result, so each has its rule's.
std::string modelOf(const Example& example) {
    TfliteGraph graph{.tensors = example.operands};
    TfliteOp& op = graph.ops.emplace_back(TfliteOp{.code = tfliteCode(example.type), .options = example.options});
    op.inputs.resize(example.operands.size());
    op.outputs.resize(std::ranges::count(example.results, ' ') + 1);
    std::iota(op.inputs.begin(), op.inputs.end(), 0);
    std::iota(op.outputs.begin(), op.outputs.end(), static_cast<int>(op.inputs.size()));
    graph.tensors.resize(op.inputs.size() + op.outputs.size(), of({-1}));
    graph.inputs = op.inputs;
    return buildTflite({graph});
}

std::string resultsIn(const Document& document) {
    std::vector<std::string> shapes;
    for (const TensorId id : document.ops[OpId{0}].outputs) {
        const auto& shape = document.tensors[id].details->shape;
        shapes.push_back(shape ? fmt::format("[{}]", fmt::join(*shape, ",")) : "?");
    }
    return fmt::to_string(fmt::join(shapes, " "));
}

}  // namespace

class TfliteRulesTest : public QObject {
    Q_OBJECT

private slots:
    void rulesGiveTheKernelsShapes() {
        for (const Example& example : examples()) {
            const std::string results = resultsIn(documentIn(modelOf(example)));
            QCOMPARE(example.type + " " + results, example.type + " " + example.results);
        }
    }

    void oddOperandsEndInASizeOrACause() {
        const std::vector<Example> all = examples();
        QVERIFY(holdsForRandomSeeds(4000, [&](auto& random) {
            constexpr auto odd = std::to_array({INT32_MIN, -2, -1, 0, 1, 2, 64, INT32_MAX});
            const auto spoil = [&](TfliteNumbers& numbers) {
                if (random() % 6 == 0) numbers.resize(random() % 5, 1);
                if (random() % 3 == 0 && !numbers.empty())
                    numbers[random() % numbers.size()] = odd[random() % odd.size()];
            };
            Example example = all[random() % all.size()];
            if (random() % 4 == 0) example.type = all[random() % all.size()].type;
            for (TfliteTensor& operand : example.operands) {
                spoil(operand.data.empty() ? operand.shape : operand.data);
                if (!operand.data.empty()) operand = is(operand.data);
            }
            for (auto& [field, value] : example.options.fields) {
                if (random() % 4 == 0 && value.index() == 0) value = odd[random() % odd.size()];
            }
            return !documentIn(modelOf(example)).tensors.any([](const Tensor& tensor) {
                return !tensor.size && tensor.details->unknownBecause.empty();
            });
        }));
    }
};

REGISTER_TEST(TfliteRulesTest)
#include "tflite_rules_test.moc"
