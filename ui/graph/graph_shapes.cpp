#include "ui/graph/graph_shapes.h"

#include <QPainterPath>

#include <cmath>

namespace stowage::ui {
namespace {

QPointF toQPoint(PixelPoint point) {
    return {point.x, point.y};
}

// `direction` has length 1.
void drawArrowhead(QPainter& painter, QPointF tip, QPointF direction, double length, double width, const QColor& ink) {
    const QPointF base = tip - direction * length;
    const QPointF across = QPointF(-direction.y(), direction.x()) * width / 2;
    painter.setPen(Qt::NoPen);
    painter.setBrush(ink);
    painter.drawPolygon(QPolygonF({tip, base + across, base - across}));
}

QPainterPath pathOf(const Route& route, double headLength) {
    QPainterPath path;
    if (route.trunk.from.x < route.trunk.to.x) {
        path.moveTo(toQPoint(route.trunk.from));
        path.lineTo(toQPoint(route.trunk.to));
    }
    for (const EdgeSegment& bend : route.bends) {
        const QPointF from = toQPoint(bend.from);
        const QPointF to = toQPoint(bend.to) - QPointF(bend.arrives ? 0.8 * headLength : 0, 0);
        const double middle = (from.x() + to.x()) / 2;
        path.moveTo(from);
        path.cubicTo({middle, from.y()}, {middle, to.y()}, to);
    }
    return path;
}

}  // namespace

QColor fillOf(const Scene& scene, OpId op, const Theme& theme) {
    const Colouring& colouring = scene.colouring();
    const Op& details = scene.problem().graph.ops[op];
    if (colouring.by == ColourBy::OpType) {
        const auto entry = std::ranges::find(colouring.legend, details.type, &LegendEntry::label);
        return entry == colouring.legend.end() ? theme.other : colourOf(entry->swatch, theme);
    }
    const auto item = details.outputs.empty() ? std::nullopt : findItem(scene.problem(), details.outputs.front());
    return item ? colourOf(colouring.legend[colouring.entries[*item]].swatch, theme) : theme.other;
}

QColor inkOf(const GraphFrame& frame, const Theme& theme) {
    if (frame.kind == GraphFrame::Kind::Kernel) return theme.good;
    return frame.number > 0 ? theme.muted : theme.warning;
}

std::array<QPointF, 4> cornersOf(const GraphGeometry& geometry, const GraphFrame& loop, std::size_t arrow) {
    const QRectF from = toQRect(geometry.boxOf(loop.carryArrows[arrow].from));
    const QRectF to = toQRect(geometry.boxOf(loop.carryArrows[arrow].to));
    // Arrows that share an op fan out, so that each can be followed.
    const double stagger = static_cast<double>(arrow % 3) * std::min(4.0, from.width() / 8);
    const double y = geometry.outlineOf(loop).bottom - 0.8 * geometry.rowHeight() + stagger;
    const double start = from.center().x() + stagger;
    const double end = to.center().x() - stagger;
    return {{{start, from.bottom()}, {start, y}, {end, y}, {end, to.bottom()}}};
}

void drawOpBox(QPainter& painter, const GraphGeometry& geometry, OpId op) {
    const QRectF box = toQRect(geometry.boxOf(op));
    const double radius = std::min({6.0, box.width() / 4, box.height() / 4});
    painter.drawRoundedRect(box, radius, radius);
}

void drawEdge(QPainter& painter, const GraphGeometry& geometry, EdgeId id, const QColor& ink, const Theme& theme) {
    const Edge& edge = geometry.layout().dataflow.edges[id];
    const Route route = geometry.routeOf(id);
    const double width = edge.tile ? 2 : geometry.widthOf(id);
    const double headLength = geometry.hasLabels() ? std::min(7.0, geometry.viewport().pixelsPerStep() / 9) : 0;
    QPen pen(ink, width, Qt::SolidLine, Qt::FlatCap);
    if (edge.tile) pen.setDashPattern({1.5, 1});
    painter.setPen(pen);
    painter.setBrush(Qt::NoBrush);
    painter.drawPath(pathOf(route, headLength));
    for (const EdgeSegment& bend : route.bends) {
        if (bend.arrives && headLength > 0)
            drawArrowhead(painter, toQPoint(bend.to), {1, 0}, headLength, width + 6, ink);
    }

    const double radius = std::min(5.0, 0.3 * geometry.boxHeight());
    painter.setPen(QPen(mixed(ink, theme.text, 0.5), 1.5));
    painter.setBrush(theme.card);
    if (edge.hasOpenStart()) painter.drawEllipse(toQPoint(route.trunk.from), radius, radius);
    painter.setBrush(painter.pen().color());
    if (edge.isOutput) painter.drawEllipse(toQPoint(route.trunk.to), radius, radius);
}

void drawFrame(QPainter& painter, const GraphGeometry& geometry, const GraphFrame& frame, const Theme& theme) {
    const QColor ink = inkOf(frame, theme);
    const QRectF outline = toQRect(geometry.outlineOf(frame));
    const double radius = std::min(8.0, outline.width() / 4);
    painter.setPen(QPen(withAlpha(ink, 0.6), 1, frame.number > 0 ? Qt::DashLine : Qt::SolidLine));
    painter.setBrush(withAlpha(ink, 0.06));
    painter.drawRoundedRect(QRectF(outline.toRect()).translated(0.5, 0.5), radius, radius);
}

void drawCarryArrows(QPainter& painter, const GraphGeometry& geometry, const GraphFrame& loop, const Theme& theme) {
    constexpr double headLength = 7;
    for (std::size_t index = 0; index < std::min(loop.carryArrows.size(), mostCarryArrows); ++index) {
        const auto [start, first, second, end] = cornersOf(geometry, loop, index);
        const double span = second.x() - first.x();
        const QPointF along(std::copysign(std::min(8.0, std::abs(span) / 2), span), 0);
        const QPointF down(0, std::abs(along.x()));
        QPainterPath path(start);
        path.lineTo(first - down);
        path.quadTo(first, first + along);
        path.lineTo(second - along);
        path.quadTo(second, second - down);
        path.lineTo(end + QPointF(0, headLength));
        painter.strokePath(path, QPen(inkOf(loop, theme), 1.5));
        drawArrowhead(painter, end, {0, -1}, headLength, 8, inkOf(loop, theme));
    }
}

}  // namespace stowage::ui
