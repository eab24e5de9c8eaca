#pragma once

#include "ui/canvas/paint_options.h"

namespace stowage::ui {

// What is left of `area` for the plot once the labels of both axes have their room.
PixelRect plotWithin(const QRectF& area, const Theme& theme, bool withOpLabels);

// Paints what lies under the boxes: the grid, the shaded peak and the labels of both axes.
void paintAxes(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme);

// Paints only the labels of the step axis, in the painter's font.
void paintStepLabels(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme);

// Paints the lines of the arena, the lower bound and the capacity, each with a label where it hides the fewest boxes.
void paintLimits(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme,
                 const DrawList& list, const PaintOptions& options);

// The column of one step, widened if need be so that it shows.
QRectF columnOf(Step step, const Viewport& viewport);

}  // namespace stowage::ui
