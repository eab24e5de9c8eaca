#pragma once

#include "core/model/document.h"

namespace stowage {

// Finds the phases of a trace, and gives each block its category. Without any phases, every category stays unknown.
void categorise(Document& document);

}  // namespace stowage
