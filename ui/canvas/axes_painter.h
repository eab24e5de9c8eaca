#pragma once

#include "ui/canvas/staging.h"

namespace stowage::ui {

// What is left of `area` for the plot once the labels of both axes have their room.
PixelRect plotWithin(const QRectF& area, const Theme& theme, bool withOpLabels);

// Under the boxes: the grid, the shaded peak and the labels of both axes.
void paintAxes(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme);

// The part of that below the plot, in the painter's font.
void paintStepLabels(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme);

// Over the boxes: the arena, the lower bound and the capacity, each with a label where it hides least.
void paintLimits(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme,
                 const DrawList& list, const Staging& staging);

// The column of one step, widened if need be so that it shows.
QRectF columnOf(Step step, const Viewport& viewport);

}  // namespace stowage::ui
