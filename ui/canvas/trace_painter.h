#pragma once

#include "ui/look/theme.h"
#include "ui/scene/viewport.h"

class QPainter;

// What a trace adds to the picture of a plan.
namespace stowage::ui {

// Under the boxes of the recorded layout: the memory that the allocator held.
void paintSegments(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme);

// A line at each step that ran out of memory, with what was asked for if `labelled`.
void paintFailures(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme, bool labelled);

// Pales the steps outside the planned range.
void paintRangeVeil(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme);

// A line through the step that is being looked into, unless that is marked already as the peak or a failure.
void paintStepCursor(QPainter& painter, const Scene& scene, Step step, const Viewport& viewport, const Theme& theme);

}  // namespace stowage::ui
