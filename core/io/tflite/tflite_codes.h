#pragma once

#include <optional>
#include <string>
#include <string_view>

// The numbers by which a TFLite file names operators and element types.
namespace stowage::tflite {

inline constexpr int customOp = 32;
inline constexpr int ifOp = 118;
inline constexpr int whileOp = 119;
inline constexpr int callOnceOp = 129;
inline constexpr int varHandleOp = 142;

// "CONV_2D"; for a code newer than we know, "BUILTIN_210".
std::string operatorName(int code);

// What an op is called in a document: "conv_2d_3", "subgraph1/add_0".
std::string opNameAt(std::string_view type, std::size_t subgraph, std::size_t position);

inline constexpr int runtimeAlignment = 16;

struct ElementType {
    std::string_view name;
    int bitsInArena = 0;  // As TFLite Micro counts them. 0: it has no fixed size.
    int bitsInFile = bitsInArena;
};

ElementType elementType(int code);

}  // namespace stowage::tflite
