#pragma once

#include "ui/canvas/camera.h"
#include "ui/canvas/figure.h"
#include "ui/graph/graph_geometry.h"

namespace stowage::ui {

// Uses the margins that the plan has in the same area, so that a step lies at the same place in both.
GraphGeometry geometryIn(const QRectF& area, const GraphLayout& layout, Viewport viewport, const Theme& theme);

// Paints the graph with its step axis, or a note that there is none. It may spill over the top and the sides of `area`.
void paintGraph(QPainter& painter, const QRectF& area, const Graph& graph, const Viewport& viewport, const Theme& theme,
                std::span<const EdgeId> selected = {});

void paintHover(QPainter& painter, const GraphGeometry& geometry, GraphPart part, const Theme& theme);

// Makes a figure of what the camera shows, with a title, the live bytes and the legend.
Figure graphFigure(const Graph& graph, const Camera& camera, const FigureStyle& style);

}  // namespace stowage::ui
