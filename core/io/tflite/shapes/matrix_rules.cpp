// Matrix products, and the recurrent layers that are built from them.
#include "core/io/tflite/shapes/rules.h"

namespace stowage::tflite {
namespace {

// The input is read as rows of the weights' width, whatever its own shape is.
void fullyConnected(Call& call) {
    const TensorShape& weights = call.shape(1, 2);
    const bool keepsRank = call.options<FullyConnectedOptionsT>().keep_rank;
    auto shape = keepsRank ? call.shape(0) : solveOpenLength({-1, weights[1]}, call.count(0));
    if (!shape || shape->empty() || shape->back() != weights[1])
        cannotRun("{} does not consist of rows of {}", describe(*call.operand(0).shape), weights[1]);
    shape->back() = weights[0];
    call.setResult(std::move(*shape));
}

void batchMatMul(Call& call) {
    const auto options = call.options<MatMulOptionsT>();
    const TensorShape& left = call.shape(0);
    const TensorShape& right = call.shape(1);
    if (left.size() < 2 || right.size() < 2) cannotRun("an input is not a matrix");
    TensorShape leftMatrix = axesOf(left, left.size() - 2);
    TensorShape rightMatrix = axesOf(right, right.size() - 2);
    if (options.transpose_left) std::ranges::reverse(leftMatrix);
    if (options.transpose_right) std::ranges::reverse(rightMatrix);
    if (leftMatrix[1] != rightMatrix[0]) cannotRun("{} and {} cannot be multiplied", describe(left), describe(right));
    const TensorShape batch = broadcast(axesOf(left, 0, left.size() - 2), axesOf(right, 0, right.size() - 2));
    call.setResult(joined(batch, {leftMatrix[0], rightMatrix[1]}));
}

// The positions of a recurrent layer's operands, for one direction.
struct Layer {
    std::size_t inputWeights = 0;      // These have a column for each input feature.
    std::size_t recurrentWeights = 0;  // These have a column for each output feature.
    std::size_t state = 0;             // This has an element for each output feature of each sequence.
};

constexpr Layer rnnLayer{.inputWeights = 1, .recurrentWeights = 2, .state = 4};
constexpr Layer backwardRnnLayer{.inputWeights = 5, .recurrentWeights = 6, .state = 8};
constexpr Layer lstmLayer{.inputWeights = 4, .recurrentWeights = 8, .state = 18};
constexpr Layer forwardLstmLayer{.inputWeights = 4, .recurrentWeights = 8, .state = 35};
constexpr Layer backwardLstmLayer{.inputWeights = 21, .recurrentWeights = 25, .state = 37};

void requireFeatures(const Call& call, std::size_t weights) {
    const std::int64_t features = call.shape(weights, 2)[1];
    if (call.shape(0).back() != features) cannotRun("its weights are for {}", counted(features, "feature"));
}

// A state is a variable with a shape of its own, so it does not follow a new batch size.
void requireState(const Call& call, std::size_t state, const TensorShape& needed) {
    if (call.count(state) != elementCount(needed))
        cannotRun("its state is {}, and must be {}", describe(call.shape(state)), describe(needed));
}

// Returns the input's shape with the output features in place of its last length.
TensorShape layerResult(const Call& call, const Layer& layer, std::size_t rank, bool isTimeMajor) {
    TensorShape shape = call.shape(0, rank);
    const TensorShape& recurrent = call.shape(layer.recurrentWeights);
    shape.back() = recurrent.at(recurrent.size() - 1);  // Diagonal weights are stored as a vector.
    requireState(call, layer.state, {shape[isTimeMajor ? 1 : 0], shape.back()});
    return shape;
}

void oneDirection(Call& call, const Layer& layer, std::size_t rank, bool isTimeMajor) {
    call.setResult(layerResult(call, layer, rank, isTimeMajor));
    requireFeatures(call, layer.inputWeights);
}

void bothDirections(Call& call, const Layer& forward, const Layer& backward, const auto& options) {
    TensorShape first = layerResult(call, forward, 3, options.time_major);
    const TensorShape second = layerResult(call, backward, 3, options.time_major);
    requireFeatures(call, forward.inputWeights);
    if (options.merge_outputs) {
        first.back() += second.back();
    } else {
        call.setResultAt(1, second);
    }
    call.setResult(std::move(first));
}

void rnnCell(Call& call) {
    oneDirection(call, rnnLayer, 2, false);
}

void sequenceRnn(Call& call) {
    oneDirection(call, rnnLayer, 3, call.options<SequenceRnnOptionsT>().time_major);
}

void bidirectionalRnn(Call& call) {
    bothDirections(call, rnnLayer, backwardRnnLayer, call.options<BidirectionalRnnOptionsT>());
}

void lstmCell(Call& call) {
    constexpr std::size_t basicOperands = 5;
    if (call.operandCount() == basicOperands) throw NoShape(Obstacle::NoRule, "there is no rule for its basic kernel");
    oneDirection(call, lstmLayer, 2, false);
}

void sequenceLstm(Call& call) {
    oneDirection(call, lstmLayer, 3, call.options<SequenceLstmOptionsT>().time_major);
}

void bidirectionalLstm(Call& call) {
    bothDirections(call, forwardLstmLayer, backwardLstmLayer, call.options<BidirectionalLstmOptionsT>());
}

// The operands are the input, the feature weights, the time weights, the bias and the state.
void svdf(Call& call) {
    const std::int64_t batch = call.shape(0, 2)[0];
    const std::int64_t filters = call.shape(1, 2)[0];
    const std::int64_t rank = call.options<SvdfOptionsT>().rank;
    if (rank < 1) cannotRun("its rank is not positive");
    requireFeatures(call, 1);
    requireState(call, 4, {batch, call.count(2)});
    call.setResult({batch, filters / rank});
}

}  // namespace

std::span<const Rule> matrixRules() {
    // clang-format off
    static constexpr auto rules = std::to_array<Rule>({
        {"FULLY_CONNECTED", fullyConnected}, {"BATCH_MATMUL", batchMatMul, ShapePriority::Operator}, {"RNN", rnnCell},
        {"UNIDIRECTIONAL_SEQUENCE_RNN", sequenceRnn}, {"BIDIRECTIONAL_SEQUENCE_RNN", bidirectionalRnn},
        {"LSTM", lstmCell}, {"UNIDIRECTIONAL_SEQUENCE_LSTM", sequenceLstm},
        {"BIDIRECTIONAL_SEQUENCE_LSTM", bidirectionalLstm}, {"SVDF", svdf},
    });
    // clang-format on
    return rules;
}

}  // namespace stowage::tflite
