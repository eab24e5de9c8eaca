#pragma once

#include "ui/canvas/paint_helpers.h"
#include "ui/graph/graph_geometry.h"

// How the single parts of a graph are drawn.
namespace stowage::ui {

// The colour that the plan gives to what the op makes.
QColor fillOf(const Scene& scene, OpId op, const Theme& theme);
QColor inkOf(const GraphFrame& frame, const Theme& theme);

// The corners of a carry's arrow, which goes down from one op, along the foot of the loop's frame, and up to the other.
std::array<QPointF, 4> cornersOf(const GraphGeometry& geometry, const GraphFrame& loop, std::size_t arrow);

// Loops with more carries than this show only so many arrows.
inline constexpr std::size_t mostCarryArrows = 12;

// Draws with the painter's pen and brush.
void drawOpBox(QPainter& painter, const GraphGeometry& geometry, OpId op);

void drawEdge(QPainter& painter, const GraphGeometry& geometry, EdgeId id, const QColor& ink, const Theme& theme);
void drawFrame(QPainter& painter, const GraphGeometry& geometry, const GraphFrame& frame, const Theme& theme);
void drawCarryArrows(QPainter& painter, const GraphGeometry& geometry, const GraphFrame& loop, const Theme& theme);

}  // namespace stowage::ui
