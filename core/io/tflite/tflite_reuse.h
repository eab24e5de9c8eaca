#pragma once

#include "core/model/document.h"

namespace stowage::tflite {

// Sets, from an operator's type, whether it is a view, whether it may run in place, and how it fuses.
void markReuse(Op& op);

}  // namespace stowage::tflite
