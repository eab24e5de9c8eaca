#pragma once

#include "core/base/bytes.h"
#include "core/io/onnx/dim.h"

#include <memory>

namespace stowage::onnx {

// TensorProto.DataType. Those that no rule names are known only to the table in value.cpp.
enum class Type : std::uint8_t {
    Unknown = 0,
    Float = 1,
    Uint8 = 2,
    Int8 = 3,
    Uint16 = 4,
    Int16 = 5,
    Int32 = 6,
    Int64 = 7,
    String = 8,
    Bool = 9,
    Double = 11,
    Uint32 = 12,
    Uint64 = 13,
};

Type typeNumbered(std::int64_t number);
std::string_view nameOf(Type type);
int bitsOf(Type type);  // 0 if there is no fixed size.
bool isInteger(Type type);

// An element of a small tensor: exact for every 64-bit integer, and NaN where it is unknown.
using Number = long double;
inline constexpr Number unknownNumber = std::numeric_limits<Number>::quiet_NaN();
using Numbers = std::vector<Number>;

// Shapes are computed in tensors of a few elements. Larger ones are data, and are not followed.
inline constexpr std::int64_t mostFollowed = 256;

// As the type would hold it. Unknown for the types that are not followed.
Number roundedTo(Type type, Number number);

Dim dimFrom(Number number);
inline Number numberFrom(Dim length) {
    return length ? static_cast<Number>(*length) : unknownNumber;
}

// What is known of a tensor, or of a sequence of tensors, before the model runs.
struct Value {
    Type type = Type::Unknown;
    std::optional<Shape> shape;
    std::optional<Numbers> numbers;  // In row-major order.
    bool isSequence = false;
    std::shared_ptr<const std::vector<Value>> elements;  // Of a sequence, if their number is known.
    std::optional<Bytes> room;                           // What it needs at most, where the shape cannot say.
    std::string because;                                 // Why something about it is unknown.
};

Value sequenceOf(std::vector<Value> elements, Type type);

std::optional<Bytes> bytesOf(const Value& value);

// What holds of both, with room for the larger.
Value eitherOf(const Value& a, const Value& b);

}  // namespace stowage::onnx
