#pragma once

#include "core/explain/dimension_sweep.h"
#include "ui/canvas/paint_helpers.h"

namespace stowage::ui {

// A sweep laid out in pixels. The sweep must outlive it.
struct SweepPlot {
    const DimensionSweep* sweep = nullptr;
    // They ascend by value, and include the largest fitting value if it is in range.
    std::vector<const SweepPoint*> points;
    std::optional<Budget> budget;  // It is set if one capacity bounds the whole arena.
    Span values;
    double topBytes = 1;
    QRectF rect;

    double xOf(std::int64_t value) const {
        return rect.left() + (static_cast<double>(value) - values.from) / values.length() * rect.width();
    }
    double yOf(Bytes bytes) const { return rect.bottom() - static_cast<double>(bytes) / topBytes * rect.height(); }

    // A point that failed lies on the axis.
    QPointF placeOf(const SweepPoint& point) const { return {xOf(point.value), yOf(point.arena)}; }
    bool holds(std::int64_t value) const { return value >= points.front()->value && value <= points.back()->value; }
};

SweepPlot layOutSweep(const DimensionSweep& sweep, const QRectF& area, const Theme& theme);

// `present` is the value that the document has now.
void paintSweep(QPainter& painter, const SweepPlot& plot, std::int64_t present, const Theme& theme);

}  // namespace stowage::ui
