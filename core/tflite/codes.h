#pragma once

#include <string>
#include <string_view>

// The numbers by which a TFLite file names operators and element types.
namespace stowage::tflite {

inline constexpr int customOp = 32;

// Returns a name such as "CONV_2D", or "BUILTIN_210" for a code that is newer than Stowage.
std::string operatorName(int code);

// Returns an op's name in a document: "conv_2d_3", "subgraph1/add_0".
std::string opNameAt(std::string_view type, std::size_t subgraph, std::size_t position);

inline constexpr int float32Type = 0;
inline constexpr int int32Type = 2;
inline constexpr int uint8Type = 3;
inline constexpr int int64Type = 4;
inline constexpr int boolType = 6;
inline constexpr int int16Type = 7;
inline constexpr int int8Type = 9;
inline constexpr int uint64Type = 12;
inline constexpr int resourceType = 13;
inline constexpr int uint32Type = 15;
inline constexpr int int4Type = 17;
inline constexpr int bfloat16Type = 18;

struct ElementType {
    std::string_view name;
    int bitsInArena = 0;  // The bits that TFLite Micro counts, or 0 for a type without a fixed size.
    int bitsInFile = bitsInArena;
};

ElementType elementType(int code);

}  // namespace stowage::tflite
