#pragma once

#include "core/io/export.h"

namespace stowage::tflite {

// Returns the model with the plan inside. Rejects a plan that is not for this model, or that TFLite Micro cannot
// follow.
BuiltFile withPlanInside(std::string_view bytes, const Solution& solution);

}  // namespace stowage::tflite
