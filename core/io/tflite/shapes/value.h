#pragma once

#include "core/tflite/program.h"

namespace stowage::tflite {

// Says where a tensor's shape comes from, and so how far the shapes that the file stores for the results of its
// consumers can still be trusted. The enumerators are ordered from most to least trust.
enum class Provenance : std::uint8_t {
    Stored,     // The tensor has the size that the file stores.
    Corrected,  // The file stores a placeholder for it.
    Resized,    // It follows from a shape that the user gave.
};

// Why a shape could not be worked out.
enum class Obstacle : std::uint8_t {
    NoRule,
    CannotRun,        // The operands do not suit the operator.
    RunTimeArgument,  // The shape follows from an operand whose values are not known, such as the bounds of a slice.
    Data,             // The operator never has a fixed result, as when it keeps the elements that are not zero.
    UnknownOperand,
};

// What the user should be told of a size that is known.
enum class Remark : std::uint8_t {
    None,
    Dynamic,       // The stored shape is used, with its placeholders for dynamic lengths.
    Replaced,      // The stored shape was a placeholder, and the true one is used.
    Contradicted,  // The stored shape is used, although the operator gives another.
    Unchecked,     // The stored shape is used, although it may be a placeholder.
    BytesOnly,     // The user gave bytes from which no shape follows.
};

// All that is known of a tensor before the model runs.
struct Value {
    std::optional<TensorShape> shape;
    bool isFlattened = false;  // Only the number of elements is known, and `shape` has that as its one length.
    Elements elements;         // Empty if none is known.
    int type = 0;
    std::optional<Bytes> givenBytes;
    Provenance provenance = Provenance::Stored;
    Obstacle obstacle = Obstacle::NoRule;  // This has a meaning only if there is no shape.
    Remark remark = Remark::None;
    std::string cause;  // Explains the obstacle or the remark, and names the op.
};

// TFLite keeps lengths in 32-bit integers.
bool hasValidLengths(const TensorShape& shape);

// Counts up to maxBytes. The lengths must be valid.
std::int64_t elementCount(const TensorShape& shape);

// Fills in the one length of `pattern` that is -1, if any. Returns nothing unless that gives `count` elements.
std::optional<TensorShape> solveOpenLength(TensorShape pattern, std::int64_t count);

// "[1, 96, 96, 3]".
std::string describe(const TensorShape& shape);

}  // namespace stowage::tflite
