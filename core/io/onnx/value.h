#pragma once

#include "core/base/bytes.h"
#include "core/base/number.h"
#include "core/io/onnx/dim.h"

#include <limits>
#include <memory>

namespace stowage::onnx {

// The values of TensorProto.DataType. Types that no rule names are known only to the table in value.cpp.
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

Type typeFromCode(std::int64_t number);
// Accepts the spellings that --tensor does, such as "float16" and "f16". Returns Unknown if ONNX has no such type.
Type typeFromName(std::string_view name);
std::string_view nameOf(Type type);
int bitsOf(Type type);  // Returns 0 for a type without a fixed size.
bool isInteger(Type type);
bool isFloatingPoint(Type type);

// An element of a small tensor is NaN where it is unknown.
inline constexpr Number unknownNumber = std::numeric_limits<double>::quiet_NaN();
using Numbers = std::vector<Number>;

// Shapes are computed in tensors of a few elements. Larger tensors are data, and are not constant-folded.
inline constexpr std::int64_t maxFoldedElements = 256;

// Rounds a number as the type would store it. The result is unknown for a type that is not folded, such as float16.
Number roundedTo(Type type, Number number);

Dim dimFrom(Number number);
inline Number numberFrom(Dim length) {
    return length ? *length : unknownNumber;
}

// What is known of a tensor, or of a sequence of tensors, before the model runs.
struct Value {
    Type type = Type::Unknown;
    std::optional<Shape> shape;
    std::optional<Numbers> numbers;  // The elements, in row-major order.
    bool isSequence = false;
    std::shared_ptr<const std::vector<Value>> elements;  // A sequence's tensors, if their number is known.
    std::optional<Bytes> sizeBound;                      // Stands in where the shape gives no size.
    bool varies = false;     // Its unknown lengths differ between runs or iterations, even with all dimensions bound.
    std::string whyUnknown;  // Empty if all is known.
};

Value sequenceOf(std::vector<Value> elements, Type type);

std::optional<Bytes> bytesOf(const Value& value);

// Returns what is true of both values, with the size of the larger.
Value mergeValues(const Value& a, const Value& b);

}  // namespace stowage::onnx
