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

inline constexpr int runtimeAlignment = 16;

inline constexpr int float32Type = 0;
inline constexpr int int32Type = 2;
inline constexpr int int64Type = 4;
inline constexpr int boolType = 6;
inline constexpr int resourceType = 13;

struct ElementType {
    std::string_view name;
    int bitsInArena = 0;  // The bits that TFLite Micro counts, or 0 for a type without a fixed size.
    int bitsInFile = bitsInArena;
};

ElementType elementType(int code);

}  // namespace stowage::tflite
