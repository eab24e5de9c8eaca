#pragma once

#include <cstdint>
#include <optional>

// 64-bit arithmetic that returns nothing where the result would overflow.
namespace stowage {

constexpr std::uint64_t magnitude(std::int64_t number) {
    const auto bits = static_cast<std::uint64_t>(number);
    return number < 0 ? 0 - bits : bits;
}

constexpr std::optional<std::int64_t> checkedAdd(std::int64_t a, std::int64_t b) {
    if (b > 0 ? a > INT64_MAX - b : a < INT64_MIN - b) return std::nullopt;
    return a + b;
}

constexpr std::optional<std::int64_t> checkedSubtract(std::int64_t a, std::int64_t b) {
    if (b < 0 ? a > INT64_MAX + b : a < INT64_MIN + b) return std::nullopt;
    return a - b;
}

constexpr std::optional<std::int64_t> checkedMultiply(std::int64_t a, std::int64_t b) {
    const bool bothSmall = (magnitude(a) | magnitude(b)) <= INT32_MAX;  // The usual case needs no division.
    const std::uint64_t limit = magnitude((a < 0) == (b < 0) ? INT64_MAX : INT64_MIN);
    if (!bothSmall && a != 0 && magnitude(b) > limit / magnitude(a)) return std::nullopt;
    return a * b;
}

}  // namespace stowage
