#pragma once

#include "core/lower/problem.h"

// What the reuse passes did with a tensor, and why, in words. Empty where there is nothing to say.
namespace stowage {

// "overwrites 'x' in place", "has bytes of its own: 'x' is in another pool".
std::string describeSharingWithInput(const Problem& problem, TensorId tensor);

// "overwritten in place by 'y'", "not by 'y': the caller needs 'x' intact".
std::string describeSharingWithResults(const Problem& problem, TensorId tensor);

// "lives in the tile of 'a', inside the kernel of steps 3–6", "stored, since step 7 is another kernel: …".
std::string describeFusionOf(const Problem& problem, TensorId tensor);

}  // namespace stowage
