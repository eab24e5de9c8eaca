#pragma once

#include "core/io/tflite/shapes/inference.h"
#include "core/model/sizing.h"

// Turns shapes into the sizes and warnings that a document has.
namespace stowage::tflite {

SizeInference::Size sizeFrom(const StoredTensor& stored, const Value& value);

// `asStored` holds the shapes for no given sizes. `document` supplies each tensor's name and source.
std::shared_ptr<const SizeInference> makeSizeInference(std::shared_ptr<const Program> program, Shapes asStored,
                                                       const Document& document);

}  // namespace stowage::tflite
