#include "core/io/onnx/value.h"

#include "core/base/text.h"
#include "core/model/shape.h"

namespace stowage::onnx {
namespace {

// clang-format off
constexpr auto types = std::to_array<std::pair<std::string_view, int>>({
    {"", 0}, {"float32", 32}, {"uint8", 8}, {"int8", 8}, {"uint16", 16}, {"int16", 16}, {"int32", 32}, {"int64", 64},
    {"string", 0}, {"bool", 8}, {"float16", 16}, {"float64", 64}, {"uint32", 32}, {"uint64", 64}, {"complex64", 64},
    {"complex128", 128}, {"bfloat16", 16}, {"float8_e4m3fn", 8}, {"float8_e4m3fnuz", 8}, {"float8_e5m2", 8},
    {"float8_e5m2fnuz", 8}, {"uint4", 4}, {"int4", 4}, {"float4_e2m1", 4}, {"float8_e8m0", 8}, {"uint2", 2}, {"int2", 2},
});
// clang-format on

}  // namespace

Type typeFromCode(std::int64_t number) {
    return number > 0 && number < std::ssize(types) ? static_cast<Type>(number) : Type::Unknown;
}

Type typeFromName(std::string_view name) {
    const std::string lowerName = lowerCased(name);
    const auto isSpelledAlike = [&](const auto& type) {
        return stowage::bitsOf(name) == type.second && type.first.front() == lowerName.front();
    };
    const auto* found = std::ranges::find(types, lowerName, [](const auto& type) { return type.first; });
    if (found == types.end()) found = std::ranges::find_if(types, isSpelledAlike);
    return typeFromCode(found - types.begin());
}

std::string_view nameOf(Type type) {
    return types[static_cast<std::size_t>(type)].first;
}

int bitsOf(Type type) {
    return types[static_cast<std::size_t>(type)].second;
}

bool isInteger(Type type) {
    return nameOf(type).find("int") != std::string_view::npos;
}

bool isFloatingPoint(Type type) {
    return nameOf(type).find("float") != std::string_view::npos;
}

Number roundedTo(Type type, Number number) {
    if (number.isNan()) return number;
    if (type == Type::Bool) return number != 0 ? 1 : 0;
    if (type == Type::Float) return static_cast<float>(number.toDouble());
    if (type == Type::Double) return number.toDouble();
    if (!isInteger(type)) return unknownNumber;
    // A number that would wrap around is left unknown, and so is a uint64 from 2^63 up.
    const auto whole = number.trunc().toInteger();
    const bool isSigned = nameOf(type).starts_with('i');
    if (!whole || (whole < 0 && !isSigned)) return unknownNumber;
    const int valueBits = std::min(bitsOf(type) - (isSigned ? 1 : 0), 63);
    const std::int64_t excess = *whole >> valueBits;
    return excess == 0 || excess == -1 ? *whole : unknownNumber;
}

Dim dimFrom(Number number) {
    const auto whole = number.trunc().toInteger();
    return whole ? Dim(*whole) : Dim();
}

Value sequenceOf(std::vector<Value> elements, Type type) {
    return {
        .type = type, .isSequence = true, .elements = std::make_shared<const std::vector<Value>>(std::move(elements))};
}

std::optional<Bytes> bytesOf(const Value& value) {
    if (value.sizeBound) return value.sizeBound;
    if (value.elements) {
        Bytes total = 0;
        for (const Value& element : *value.elements) {
            const auto bytes = bytesOf(element);
            if (!bytes) return std::nullopt;
            total = std::min(total, maxBytes - *bytes) + *bytes;
        }
        return total;
    }
    if (value.isSequence || !value.shape || bitsOf(value.type) == 0) return std::nullopt;
    if (std::ranges::count(*value.shape, Dim(0)) > 0) return 0;
    TensorShape lengths;
    for (const Dim length : *value.shape) {
        if (!length) return std::nullopt;
        lengths.push_back(*length);
    }
    return packedSize(lengths, bitsOf(value.type));
}

Value mergeValues(const Value& a, const Value& b) {
    Value merged{.type = a.type == Type::Unknown ? b.type : a.type,
                 .isSequence = a.isSequence,
                 .varies = a.varies || b.varies,
                 .whyUnknown = a.whyUnknown.empty() ? b.whyUnknown : a.whyUnknown};
    if (a.shape && b.shape && a.shape->size() == b.shape->size()) {
        std::ranges::transform(*a.shape, *b.shape, std::back_inserter(merged.shape.emplace()),
                               [](Dim x, Dim y) { return x == y ? x : Dim(); });
        if (!areCompatible(*a.shape, *b.shape)) merged.varies = true;
    }
    if (a.shape == b.shape && a.numbers == b.numbers) merged.numbers = a.numbers;
    if (a.elements && b.elements && a.elements->size() == b.elements->size()) {
        std::vector<Value> elements;
        std::ranges::transform(*a.elements, *b.elements, std::back_inserter(elements), mergeValues);
        merged.elements = sequenceOf(std::move(elements), merged.type).elements;
    }
    if (bytesOf(a) && bytesOf(b) && !bytesOf(merged)) merged.sizeBound = std::max(bytesOf(a), bytesOf(b));
    return merged;
}

}  // namespace stowage::onnx
