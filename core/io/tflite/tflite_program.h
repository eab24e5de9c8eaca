#pragma once

#include "core/io/tflite/tflite_model.h"

namespace stowage::tflite {

// Rejects a model whose subgraphs run themselves, or that passes a limit once each is written out at its calls.
Program readProgram(const ModelFile& model, const ReadContext& context);

}  // namespace stowage::tflite
