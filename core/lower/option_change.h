#pragma once

#include "core/model/sizing.h"

namespace stowage {

// Returns the edit that sets these options with all that follows from them: the sizes that their `dims` and `sizes`
// give, and the kernel scratch of their target.
Result<Resizing> changeOptions(const Document& document, Options options);

// Returns the options for another target, or for none. Whatever TFLite Micro cannot follow is reset, and so is the
// planner, so that the first figure is that of the model as it is.
Options withTarget(Options options, std::optional<std::string> target);

}  // namespace stowage
