#pragma once

#include "core/explain/dimension_sweep.h"

#include <iosfwd>

namespace stowage {

void writeSweepReport(const DimensionSweep& sweep, std::ostream& out);
void writeSweepJson(const DimensionSweep& sweep, std::ostream& out);

}  // namespace stowage
