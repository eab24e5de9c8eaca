#pragma once

#include "core/io/tflite/tflite_program.h"

namespace stowage::tflite {

// Gives a document that has the model's tensors its ops and lifetimes, by TFLite Micro's scope rule. Each operator,
// and each entry into a called subgraph, is one scope and becomes one op. Lifetimes are stated only where the ops do
// not imply them, which in a model with one subgraph is nowhere.
void schedule(const Program& program, ImportedDocument& import);

}  // namespace stowage::tflite
