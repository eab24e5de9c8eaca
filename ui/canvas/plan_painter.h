#pragma once

#include "ui/canvas/paint_options.h"

namespace stowage::ui {

// Paints the whole picture of a plan. The window, PNG, SVG and PDF differ only in the paint device. The options'
// overlay is left to the caller, who may draw it more often.
void paintPlan(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme,
               const PaintOptions& options = {});

// Outlines the items, and marks the steps that write and read the one that is `current`.
void paintSelection(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme,
                    std::span<const ItemId> items, std::optional<ItemId> current, const Displacement& displace);

// Outlines a box. The outline is never so small that it cannot be seen.
void paintOutline(QPainter& painter, const PixelRect& box, const Viewport& viewport, const QPen& pen);

}  // namespace stowage::ui
