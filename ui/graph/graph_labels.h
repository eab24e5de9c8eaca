#pragma once

#include "ui/canvas/paint_helpers.h"
#include "ui/graph/graph_geometry.h"
#include "ui/scene/scene.h"

namespace stowage::ui {

// Paints the labels of frames, ops and edges, the most useful first. Those without room are left out.
void paintGraphLabels(QPainter& painter, const Scene& scene, const GraphGeometry& geometry, const Theme& theme);

}  // namespace stowage::ui
