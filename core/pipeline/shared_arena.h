#pragma once

#include "core/io/import.h"

namespace stowage {

// Joins TFLite models that share one arena into one document. They run one after another, so their activations can use
// the same bytes. The names of each model's tensors and ops begin with the model's name. A single file is left as it
// is.
Result<ImportedDocument> shareArena(std::vector<ImportedDocument> models, const Options& overrides);

}  // namespace stowage
