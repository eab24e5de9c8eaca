#include "core/io/tflite/shapes/value.h"

#include "core/model/shape.h"

#include <fmt/ranges.h>

namespace stowage::tflite {

bool hasValidLengths(const TensorShape& shape) {
    return std::ranges::all_of(shape, [](std::int64_t length) { return length >= 0 && length <= INT32_MAX; });
}

std::int64_t elementCount(const TensorShape& shape) {
    return packedSize(shape, 8);
}

std::optional<TensorShape> solveOpenLength(TensorShape pattern, std::int64_t count) {
    const auto open = std::ranges::find(pattern, -1);
    if (open != pattern.end()) *open = 1;
    if (!hasValidLengths(pattern)) return std::nullopt;
    if (const std::int64_t others = elementCount(pattern); open != pattern.end() && others > 0) *open = count / others;
    if (!hasValidLengths(pattern) || elementCount(pattern) != count) return std::nullopt;
    return pattern;
}

std::string describe(const TensorShape& shape) {
    return fmt::format("[{}]", fmt::join(shape, ", "));
}

}  // namespace stowage::tflite
