#pragma once

#include "ui/canvas/brushwork.h"
#include "ui/graph/graph_geometry.h"

// How the single parts of a graph are drawn.
namespace stowage::ui {

// The colour that the plan gives to what the op makes.
QColor fillOf(const Scene& scene, OpId op, const Theme& theme);
QColor inkOf(const GraphFrame& frame, const Theme& theme);

// Its corners: down from the op that hands over, along the foot of the loop's frame, and up to the op that takes.
std::array<QPointF, 4> cornersOf(const GraphGeometry& geometry, const GraphFrame& loop, std::size_t handover);

// Loops with more carries than this show only so many arrows.
inline constexpr std::size_t mostHandovers = 12;

// In the painter's pen and brush.
void drawOpBox(QPainter& painter, const GraphGeometry& geometry, OpId op);

void drawWire(QPainter& painter, const GraphGeometry& geometry, WireId id, const QColor& ink, const Theme& theme);
void drawFrame(QPainter& painter, const GraphGeometry& geometry, const GraphFrame& frame, const Theme& theme);
void drawHandovers(QPainter& painter, const GraphGeometry& geometry, const GraphFrame& loop, const Theme& theme);

}  // namespace stowage::ui
