#pragma once

#include "core/lower/grouping.h"
#include "core/verify/solution.h"

#include <iosfwd>

namespace stowage {

// With a grouping, the changes are those at the peaks.
void writeDiffReport(const Solution& before, const Solution& after, std::optional<GroupBy> by, std::ostream& out);
void writeDiffJson(const Solution& before, const Solution& after, std::optional<GroupBy> by, std::ostream& out);

}  // namespace stowage
