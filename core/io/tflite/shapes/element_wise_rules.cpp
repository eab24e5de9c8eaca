// Operators whose result has the shape of an operand, or of all operands broadcast together.
#include "core/io/tflite/shapes/rules.h"

#include <cmath>

namespace stowage::tflite {
namespace {

void sameShape(Call& call) {
    call.setResult(*call.operand(0).shape);
    call.result(0).isFlattened = call.operand(0).isFlattened;
}

void sameShapeEach(Call& call) {
    for (std::size_t index = 0; index < call.resultCount(); ++index) call.setResultAt(index, call.shape(index));
}

void broadcastAll(Call& call) {
    TensorShape shape = call.shape(0);
    for (std::size_t index = 1; index < call.operandCount(); ++index) shape = broadcast(shape, call.shape(index));
    call.setResult(std::move(shape));
}

// Returns an operand's elements for each place of the result, if it has one element or as many as the result.
Elements spreadElements(Call& call, std::size_t index) {
    const std::int64_t count = elementCount(*call.result(0).shape);
    if (count > maxTrackedElements) return {};
    Elements elements = call.elements(index);
    if (elements.size() == 1) elements = Elements(count, elements.front());
    return std::ssize(elements) == count ? elements : Elements();
}

// The arithmetic that models do on shapes. Each result is rounded to its tensor's type afterwards.
constexpr auto unchanged = [](double x) { return x; };
constexpr auto absolute = [](double x) { return std::abs(x); };
constexpr auto roundUp = [](double x) { return std::ceil(x); };
constexpr auto roundDown = [](double x) { return std::floor(x); };
constexpr auto roundToEven = [](double x) { return std::nearbyint(x); };
constexpr auto larger = [](double x, double y) { return std::max(x, y); };
constexpr auto smaller = [](double x, double y) { return std::min(x, y); };
constexpr auto quotient = [](double x, double y) { return y == 0 ? std::nan("") : x / y; };
constexpr auto floorQuotient = [](double x, double y) { return std::floor(quotient(x, y)); };
constexpr auto floorRemainder = [](double x, double y) { return x - y * floorQuotient(x, y); };

template <auto operation>
void unary(Call& call) {
    sameShape(call);
    if (call.operand(0).elements.empty()) return;
    Elements elements = call.elements(0);
    std::ranges::transform(elements, elements.begin(), operation);
    call.setResult(*call.result(0).shape, std::move(elements));
}

bool hasFusedActivation(const Call& call) {
    return call.options<AddOptionsT>().activation != 0 || call.options<SubOptionsT>().activation != 0 ||
           call.options<MulOptionsT>().activation != 0 || call.options<DivOptionsT>().activation != 0;
}

template <auto operation>
void binary(Call& call) {
    broadcastAll(call);
    if (call.operand(0).elements.empty() || hasFusedActivation(call)) return;
    const auto apply = [](double x, double y) {
        return std::isunordered(x, y) ? std::nan("") : static_cast<double>(operation(x, y));
    };
    Elements elements;
    std::ranges::transform(spreadElements(call, 0), spreadElements(call, 1), std::back_inserter(elements), apply);
    call.setResult(*call.result(0).shape, std::move(elements));
}

void chooseElements(Call& call) {
    Elements elements = spreadElements(call, 0);
    const Elements ifTrue = spreadElements(call, 1);
    const Elements ifFalse = spreadElements(call, 2);
    if (ifTrue.empty() || ifFalse.empty()) return;
    for (std::size_t index = 0; index < elements.size(); ++index) {
        if (!std::isnan(elements[index])) elements[index] = elements[index] != 0 ? ifTrue[index] : ifFalse[index];
    }
    call.setResult(*call.result(0).shape, std::move(elements));
}

// The first version does not broadcast: its condition is a scalar, has one entry for each row, or has the full shape.
void selectRows(Call& call) {
    call.setResult(broadcast(call.shape(1), call.shape(2)));
    chooseElements(call);
}

void selectElements(Call& call) {
    broadcastAll(call);
    chooseElements(call);
}

}  // namespace

std::span<const Rule> elementWiseRules() {
    // clang-format off
    static constexpr auto rules = std::to_array<Rule>({
        {"ABS", unary<absolute>}, {"CAST", unary<unchanged>}, {"CEIL", unary<roundUp>}, {"FLOOR", unary<roundDown>},
        {"NEG", unary<std::negate{}>}, {"ROUND", unary<roundToEven>}, {"BUCKETIZE", sameShape},
        {"COMPLEX_ABS", sameShape}, {"COS", sameShape}, {"CUMSUM", sameShape}, {"DENSIFY", sameShape},
        {"DEQUANTIZE", sameShape}, {"DYNAMIC_UPDATE_SLICE", sameShape}, {"ELU", sameShape}, {"EXP", sameShape},
        {"FAKE_QUANT", sameShape}, {"GELU", sameShape}, {"HARD_SWISH", sameShape}, {"IMAG", sameShape},
        {"L2_NORMALIZATION", sameShape}, {"LEAKY_RELU", sameShape}, {"LOCAL_RESPONSE_NORMALIZATION", sameShape},
        {"LOG", sameShape}, {"LOGICAL_NOT", sameShape}, {"LOGISTIC", sameShape}, {"LOG_SOFTMAX", sameShape},
        {"MATRIX_SET_DIAG", sameShape}, {"QUANTIZE", sameShape}, {"REAL", sameShape}, {"RELU", sameShape},
        {"RELU6", sameShape}, {"RELU_0_TO_1", sameShape}, {"RELU_N1_TO_1", sameShape}, {"REVERSE_SEQUENCE", sameShape},
        {"REVERSE_V2", sameShape}, {"RSQRT", sameShape}, {"SIGN", sameShape}, {"SIN", sameShape},
        {"SOFTMAX", sameShape}, {"SQRT", sameShape}, {"SQUARE", sameShape}, {"TANH", sameShape},
        {"ZEROS_LIKE", sameShape}, {"ADD", binary<std::plus{}>}, {"SUB", binary<std::minus{}>},
        {"MUL", binary<std::multiplies{}>}, {"DIV", binary<quotient>}, {"FLOOR_DIV", binary<floorQuotient>},
        {"FLOOR_MOD", binary<floorRemainder>}, {"MAXIMUM", binary<larger>}, {"MINIMUM", binary<smaller>},
        {"EQUAL", binary<std::equal_to{}>}, {"NOT_EQUAL", binary<std::not_equal_to{}>}, {"LESS", binary<std::less{}>},
        {"LESS_EQUAL", binary<std::less_equal{}>}, {"GREATER", binary<std::greater{}>},
        {"GREATER_EQUAL", binary<std::greater_equal{}>}, {"ADD_N", broadcastAll}, {"ATAN2", broadcastAll},
        {"BITWISE_XOR", broadcastAll}, {"LOGICAL_AND", broadcastAll}, {"LOGICAL_OR", broadcastAll},
        {"POW", broadcastAll}, {"PRELU", broadcastAll}, {"RIGHT_SHIFT", broadcastAll},
        {"SQUARED_DIFFERENCE", broadcastAll}, {"SELECT", selectRows}, {"SELECT_V2", selectElements},
        {"STABLEHLO_ABS", sameShape}, {"STABLEHLO_CBRT", sameShape}, {"STABLEHLO_CONVERT", sameShape},
        {"STABLEHLO_COSINE", sameShape}, {"STABLEHLO_DYNAMIC_UPDATE_SLICE", sameShape},
        {"STABLEHLO_EXPONENTIAL", sameShape}, {"STABLEHLO_FLOOR", sameShape}, {"STABLEHLO_LOG", sameShape},
        {"STABLEHLO_LOGISTIC", sameShape}, {"STABLEHLO_NEGATE", sameShape}, {"STABLEHLO_RSQRT", sameShape},
        {"STABLEHLO_TANH", sameShape}, {"STABLEHLO_ADD", broadcastAll}, {"STABLEHLO_AND", broadcastAll},
        {"STABLEHLO_CLAMP", broadcastAll}, {"STABLEHLO_COMPARE", broadcastAll}, {"STABLEHLO_DIVIDE", broadcastAll},
        {"STABLEHLO_MAXIMUM", broadcastAll}, {"STABLEHLO_MINIMUM", broadcastAll}, {"STABLEHLO_MULTIPLY", broadcastAll},
        {"STABLEHLO_OR", broadcastAll}, {"STABLEHLO_POWER", broadcastAll}, {"STABLEHLO_REMAINDER", broadcastAll},
        {"STABLEHLO_SELECT", broadcastAll}, {"STABLEHLO_SHIFT_LEFT", broadcastAll},
        {"STABLEHLO_SUBTRACT", broadcastAll}, {"STABLEHLO_SCATTER", sameShapeEach}, {"STABLEHLO_SORT", sameShapeEach},
    });
    // clang-format on
    return rules;
}

}  // namespace stowage::tflite
