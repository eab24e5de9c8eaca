#pragma once

#include "ui/canvas/paint_options.h"

// The parts of the picture that only a ccv plan has.
namespace stowage::ui {

// Paints a band for each buffer, named in the gutter, and marks the steps of each branch and each copy of a loop.
void paintBuffers(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme);

// Paints an arrow from each block to those that reuse its bytes.
void paintReuseArrows(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme,
                      const Displacement& displace);

}  // namespace stowage::ui
