#pragma once

#include "core/explain/dimension_sweep.h"

// A sweep in words.
namespace stowage {

// "the activations alone fit · 18 KiB spare", "6 KiB over", "incomplete", "failed". Empty for a complete point without
// a capacity.
std::string describeFit(const SweepPoint& point);

// Returns "seq = 412", "none", "any" or "unknown". The sweep must have a limit, as it must for explainLargest.
std::string describeLargest(const DimensionSweep& sweep);

// "at 413 it is 2 KiB over; no plan can fit".
std::string explainLargest(const DimensionSweep& sweep);

// Returns a point's warnings, or else its error.
std::string describeWarnings(const SweepPoint& point);

// "batch = 1 (unbound), total = past+seq". Empty if there are no others.
std::string describeOtherDimensions(const DimensionSweep& sweep);

// Names the planner, or the two runs that the figures are estimated from.
std::string describeBasis(const DimensionSweep& sweep);

// Says what the runtime needs on top of the figures.
std::string describeExcluded(const DimensionSweep& sweep);

}  // namespace stowage
