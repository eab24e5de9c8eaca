#pragma once

#include "core/model/document.h"

namespace stowage::tflite {

// Says, by its type, whether an operator is a view, may run in place, and how it fuses.
void markReuse(Op& op);

}  // namespace stowage::tflite
