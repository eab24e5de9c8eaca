#pragma once

#include "ui/look/theme.h"
#include "ui/scene/viewport.h"

class QPainter;

namespace stowage::ui {

// The colour of one use of the tail. It is paler than those of the boxes, since no planner can move it.
QColor colourOf(TailUse use, const Theme& theme);

// Paints what a target's arena holds above the head, as bands that last for all steps.
void paintTail(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme);

// Returns the band under a point of the plot, or null.
const TailBand* tailBandAt(const Scene& scene, const Viewport& viewport, QPointF position);

}  // namespace stowage::ui
