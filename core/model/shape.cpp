#include "core/model/shape.h"

#include "core/base/checked.h"

#include <fmt/ranges.h>

#include <charconv>

namespace stowage {

std::optional<int> bitsOf(std::string_view dtype) {
    const std::string name = lowerCased(dtype.substr(dtype.rfind('.') + 1));  // As in "torch.float32".
    constexpr std::array<std::pair<std::string_view, int>, 7> named{
        {{"bool", 8}, {"byte", 8}, {"half", 16}, {"float", 32}, {"int", 32}, {"double", 64}, {"long", 64}}};
    for (const auto& [word, bits] : named) {
        if (name == word) return bits;
    }
    constexpr std::array<std::string_view, 12> kinds{"f",   "fp", "float", "bf",   "bfloat", "i",
                                                     "int", "s",  "u",     "uint", "c",      "complex"};
    const std::size_t width = name.find_first_of("0123456789");
    if (width == std::string::npos || std::ranges::find(kinds, name.substr(0, width)) == kinds.end())
        return std::nullopt;
    int bits = 0;  // What follows the width, as in "float8_e4m3fn", does not change it.
    std::from_chars(name.data() + width, name.data() + name.size(), bits);
    if (bits < 1 || bits > 128) return std::nullopt;
    return bits;
}

Bytes packedSize(const TensorShape& shape, int bits) {
    if (std::ranges::count(shape, 0) > 0) return 0;
    // The number of bits may not fit in 64 bits, so it is kept as whole bytes and up to 7 spare bits.
    Bytes bytes = bits / 8;
    std::int64_t spareBits = bits % 8;
    for (const std::int64_t length : shape) {
        const auto fromBytes = checkedMultiply(bytes, length);
        const Bytes fromSpareBits = spareBits * (length / 8) + spareBits * (length % 8) / 8;
        if (length < 0 || !fromBytes || fromSpareBits >= maxBytes - *fromBytes) return maxBytes;
        bytes = *fromBytes + fromSpareBits;
        spareBits = spareBits * (length % 8) % 8;
    }
    return bytes + (spareBits > 0 ? 1 : 0);
}

std::optional<Bytes> sizeFromShape(const TensorDetails& details) {
    if (!details.shape) return std::nullopt;
    const auto bits = bitsOf(details.dtype);
    if (!bits) return std::nullopt;
    return packedSize(*details.shape, *bits);
}

std::string formatShape(const TensorDetails& details) {
    const std::string dimensions = details.shape ? fmt::format(" [{}]", fmt::join(*details.shape, ", ")) : "";
    return std::string(trimmed(fmt::format("{}{} {}", details.dtype, dimensions, details.layout)));
}

}  // namespace stowage
