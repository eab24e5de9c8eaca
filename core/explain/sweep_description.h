#pragma once

#include "core/explain/dimension_sweep.h"

// A sweep in words.
namespace stowage {

// "fits · 18 KiB spare", "6 KiB over", "incomplete", "failed". Empty for a complete point without a capacity.
std::string describeFit(const SweepPoint& point);

// "seq = 412", "none", "any", "unknown". These two need a sweep with a limit.
std::string describeLargest(const DimensionSweep& sweep);

// "at 413 it is 2 KiB over; no plan can fit".
std::string explainLargest(const DimensionSweep& sweep);

// What is amiss at a point: its warnings or, failing those, its trouble. Empty if nothing.
std::string describeDoubt(const SweepPoint& point);

// "batch = 1 (unbound), total = past+seq". Empty if there are no others.
std::string describeOtherDimensions(const DimensionSweep& sweep);

}  // namespace stowage
