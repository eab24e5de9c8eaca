#pragma once

#include "core/io/tflite/shapes/rules.h"
#include "core/model/options.h"

// Decides between the shape that the file stores for a tensor, the one that its operator gives, and the user's.
namespace stowage::tflite {

// Returns the value of a tensor that no operator writes.
Value storedValue(const StoredTensor& stored);

// `derived` is what the tensor's operator gives, with the least trusted Basis among that operator's operands. The
// stored shape is kept, as TFLite Micro keeps it, unless it is a placeholder or was computed for other operand shapes.
Value reconcile(const StoredTensor& stored, Value derived, ShapePriority priority);

Value withGivenSize(const StoredTensor& stored, Value value, const GivenSize& given);

}  // namespace stowage::tflite
