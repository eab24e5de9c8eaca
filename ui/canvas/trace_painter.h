#pragma once

#include "ui/look/theme.h"
#include "ui/scene/viewport.h"

class QPainter;

// What a trace adds to the picture of a plan.
namespace stowage::ui {

// Paints the memory that the allocator had reserved, under the boxes of the recorded layout.
void paintSegments(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme);

// Paints a line at each step that ran out of memory, with the size of the request if `labelled`.
void paintFailures(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme, bool labelled);

// Dims the steps outside the planned range.
void paintUnplannedSteps(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme);

// Paints a line through the step that is being explained, unless it is marked already as the peak or a failure.
void paintStepCursor(QPainter& painter, const Scene& scene, Step step, const Viewport& viewport, const Theme& theme);

}  // namespace stowage::ui
