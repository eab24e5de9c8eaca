// Operators that turn a shape into values, or values into a shape.
#include "core/io/tflite/shapes/rules.h"
#include "core/tflite/codes.h"

#include <cmath>

namespace stowage::tflite {
namespace {

void setLengthsAsResult(Call& call, const TensorShape& lengths) {
    Elements elements;
    for (const std::int64_t length : lengths) elements.push_back(static_cast<double>(length));
    call.setResult({std::ssize(lengths)}, std::move(elements));
}

void shapeOf(Call& call) {
    setLengthsAsResult(call, call.shape(0));
}

void rankOf(Call& call) {
    call.setResult({}, {static_cast<double>(call.shape(0).size())});
}

void broadcastArguments(Call& call) {
    setLengthsAsResult(call, broadcast(call.integers(0), call.integers(1)));
}

template <std::size_t operand>
void shapeFromOperand(Call& call) {
    call.setResult(call.integers(operand));
}

void fill(Call& call) {
    shapeFromOperand<0>(call);
    const std::int64_t count = elementCount(*call.result(0).shape);
    if (count <= maxTrackedElements) call.setResult(call.integers(0), Elements(count, call.elements(1).at(0)));
}

void range(Call& call) {
    const double start = call.elements(0).at(0);
    const double limit = call.elements(1).at(0);
    const double step = call.elements(2).at(0);
    if (step == 0) cannotRun("its step is 0");
    // The kernel divides in the operands' own type, and the rounding of that can decide the count.
    const bool isFloat = call.operand(0).type == float32Type;
    const double steps = isFloat ? (static_cast<float>(limit) - static_cast<float>(start)) / static_cast<float>(step)
                                 : (limit - start) / step;
    const std::int64_t count = integerOf(std::ceil(steps));
    Elements elements;
    for (std::int64_t index = 0; !isFloat && index < std::min(count, maxTrackedElements); ++index)
        elements.push_back(start + static_cast<double>(index) * step);
    call.setResult({count}, std::move(elements));
}

void multinomial(Call& call) {
    call.setResult({call.shape(0, 2)[0], call.integer(1)});
}

void hashtableSize(Call& call) {
    call.setResult({1});
}

}  // namespace

std::span<const Rule> generatingRules() {
    // clang-format off
    static constexpr auto rules = std::to_array<Rule>({
        {"SHAPE", shapeOf}, {"RANK", rankOf}, {"BROADCAST_ARGS", broadcastArguments}, {"FILL", fill}, {"RANGE", range},
        {"RANDOM_STANDARD_NORMAL", shapeFromOperand<0>}, {"RANDOM_UNIFORM", shapeFromOperand<0>},
        {"SPARSE_TO_DENSE", shapeFromOperand<1>}, {"SCATTER_ND", shapeFromOperand<2>}, {"MULTINOMIAL", multinomial},
        {"HASHTABLE_SIZE", hashtableSize},
    });
    // clang-format on
    return rules;
}

}  // namespace stowage::tflite
