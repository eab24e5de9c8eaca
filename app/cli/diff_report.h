#pragma once

#include "core/lower/grouping.h"
#include "core/verify/solution.h"

#include <iosfwd>

namespace stowage {

// If `by` is set, both reports list only the changes at the peaks, and not the changes in the sizes of tensors.
void writeDiffReport(const Solution& before, const Solution& after, std::optional<GroupBy> by, std::ostream& out);
void writeDiffJson(const Solution& before, const Solution& after, std::optional<GroupBy> by, std::ostream& out);

}  // namespace stowage
