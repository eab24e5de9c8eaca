#pragma once

#include "core/model/document.h"

namespace stowage {

// Finds the iterations of a traced run. They are the profiler's steps if it marked any; or else the ranges between
// optimizer steps; or else the ranges between evenly spaced repeats of one call stack. Their names say which.
std::vector<Annotation> iterationsOf(const Document& document);

// Returns whether iterationsOf found this one by a repeated call. Such a loop may be one over layers.
bool isGuessed(const Annotation& iteration);

}  // namespace stowage
