#pragma once

#include "core/lower/grouping.h"
#include "core/verify/solution.h"

#include <iosfwd>

namespace stowage {

// With a grouping, the reports list the changes at the peaks rather than the changes in size.
void writeDiffReport(const Solution& before, const Solution& after, std::optional<GroupBy> by, std::ostream& out);
void writeDiffJson(const Solution& before, const Solution& after, std::optional<GroupBy> by, std::ostream& out);

}  // namespace stowage
