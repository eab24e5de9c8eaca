#include "ui/sweep/sweep_painter.h"

#include "ui/canvas/axes_painter.h"
#include "ui/look/strings.h"

#include <QPainterPath>

#include <bit>
#include <cmath>

namespace stowage::ui {
namespace {

using State = SweepPoint::State;

std::int64_t powerOfTwoFrom(double least) {
    return static_cast<std::int64_t>(std::bit_ceil(static_cast<std::uint64_t>(std::ceil(std::max(least, 1.0)))));
}

const SweepPoint* largestFitting(const DimensionSweep& sweep) {
    return sweep.limit && sweep.limit->fitting && sweep.limit->beyond ? &*sweep.limit->fitting : nullptr;
}

QPen arenaPen(const Theme& theme) {
    return {theme.accent, 2.2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin};
}

QPen peakPen(const Theme& theme) {
    return {theme.text, 1.2, Qt::DashLine};
}

void paintGrid(QPainter& painter, const SweepPlot& plot, const Theme& theme) {
    const QRectF& rect = plot.rect;
    const double line = theme.scaled(15);
    const Bytes byteStride = powerOfTwoFrom(2.6 * line / std::max(rect.height(), 3 * line) * plot.topBytes);
    painter.setPen(theme.muted);
    for (Bytes bytes = 0; static_cast<double>(bytes) <= plot.topBytes && bytes < maxBytes; bytes += byteStride) {
        const double y = plot.yOf(bytes);
        drawRule(painter, rect.left(), rect.right(), y + 1, bytes == 0 ? theme.border : theme.grid);
        drawFitted(painter, {rect.left() - theme.scaled(66), y - line / 2, 1.0 * theme.scaled(60), line},
                   Qt::AlignRight, uiText(formatBytes(bytes)));
    }
    const std::int64_t last = plot.points.back()->value;
    const double room = tagSize(painter, uiText(groupDigits(last))).width() + theme.scaled(24);
    const std::int64_t stride = powerOfTwoFrom(room / rect.width() * plot.values.length());
    for (std::int64_t value = alignUp(plot.points.front()->value, stride); value <= last; value += stride) {
        drawFitted(painter, {plot.xOf(value) - room / 2, rect.bottom() + 5, room, line}, Qt::AlignCenter,
                   uiText(groupDigits(value)));
    }
    painter.setPen(theme.text);
    drawFitted(painter, {rect.left(), rect.bottom() + 5 + line, rect.width(), line}, Qt::AlignCenter,
               uiText(plot.sweep->dimension));
}

void paintCapacity(QPainter& painter, const SweepPlot& plot, const Theme& theme) {
    if (!plot.budget) return;
    const QRectF& rect = plot.rect;
    const auto mark = [&](Bytes bytes, std::string_view name, Qt::PenStyle style, bool labelAbove) {
        const double y = plot.yOf(bytes);
        if (y < rect.top()) return;
        drawRule(painter, rect.left(), rect.right(), y, theme.bad, style);
        const QString label = uiText("{}, {}", name, formatBytes(bytes));
        const QSizeF size = tagSize(painter, label);
        drawTag(painter, {{rect.left() + 2, labelAbove ? y - size.height() - 2 : y + 1}, size}, label, theme.bad,
                withAlpha(theme.card, 0.88));
    };
    const Bytes room = std::max<Bytes>(plot.budget->room(), 0);
    if (plot.yOf(room) > rect.top())
        painter.fillRect(QRectF(rect.topLeft(), QPointF(rect.right(), plot.yOf(room))), withAlpha(theme.bad, 0.06));
    mark(plot.budget->capacity, "capacity", Qt::SolidLine, true);
    if (plot.budget->reserve > 0) mark(room, "less reserve", Qt::DashLine, false);
}

// The curve breaks at points that are not complete, whose numbers mean something else.
void paintCurve(QPainter& painter, const SweepPlot& plot, Bytes SweepPoint::* bytes, const QPen& pen) {
    QPainterPath path;
    bool previousIsComplete = false;
    for (const SweepPoint* point : plot.points) {
        const QPointF place(plot.xOf(point->value), plot.yOf(point->*bytes));
        const bool complete = point->state == State::Complete;
        if (previousIsComplete && complete) {
            path.lineTo(place);
        } else {
            path.moveTo(place);
        }
        previousIsComplete = complete;
    }
    painter.strokePath(path, pen);
}

void paintDot(QPainter& painter, QPointF place, State state, const QColor& colour, const Theme& theme) {
    constexpr double radius = 3.5;
    if (state == State::Failed) {
        painter.setPen(QPen(theme.bad, 1.6));
        for (const double rise : {radius, -radius})
            painter.drawLine(place - QPointF(radius, rise), place + QPointF(radius, rise));
        return;
    }
    painter.setPen(QPen(state == State::Complete ? colour : theme.warning, 1.5));
    painter.setBrush(state == State::Complete ? colour : theme.card);
    painter.drawEllipse(place, radius, radius);
}

void paintMarker(QPainter& painter, const SweepPlot& plot, std::int64_t value, int row, const QString& label,
                 const QColor& colour, const Theme& theme) {
    if (!plot.holds(value)) return;
    const double x = std::round(plot.xOf(value));
    QRectF tag({}, tagSize(painter, label));
    tag.moveTop(plot.rect.top() + row * (tag.height() + 3));
    tag.moveLeft(std::max(std::min(x - tag.width() / 2, plot.rect.right() - tag.width()), plot.rect.left()));
    painter.fillRect(QRectF(QPointF(x, tag.top()), QPointF(x + 1, plot.rect.bottom())), withAlpha(colour, 0.7));
    drawTag(painter, tag, label, theme.card, colour);
}

void paintSweepLegend(QPainter& painter, const SweepPlot& plot, const Theme& theme) {
    constexpr double sampleWidth = 20;
    QPointF place(plot.rect.left(), plot.rect.top() - theme.scaled(14));
    const auto name = [&](const QString& text) {
        const QSizeF size = tagSize(painter, text);
        painter.setPen(theme.muted);
        drawFitted(painter, {place + QPointF(sampleWidth + 5, -size.height() / 2), size}, Qt::AlignLeft, text);
        place.rx() += sampleWidth + size.width() + 12;
    };
    std::vector curves{std::pair{arenaPen(theme), u"arena"_s}, std::pair{peakPen(theme), u"peak live"_s}};
    if (!plot.sweep->planner) curves = {{arenaPen(theme), u"peak live"_s}};
    for (const auto& [pen, text] : curves) {
        painter.setPen(pen);
        painter.drawLine(place, place + QPointF(sampleWidth, 0));
        name(text);
    }
    for (const auto& [state, text] : {std::pair{State::Incomplete, u"incomplete"_s}, {State::Failed, u"failed"_s}}) {
        if (std::ranges::count(plot.points, state, &SweepPoint::state) == 0) continue;
        paintDot(painter, place + QPointF(sampleWidth - 4, 0), state, {}, theme);
        name(text);
    }
}

}  // namespace

SweepPlot layOutSweep(const DimensionSweep& sweep, const QRectF& area, const Theme& theme) {
    SweepPlot plot{.sweep = &sweep};
    Bytes highest = 1;
    for (const SweepPoint& point : sweep.points) {
        plot.points.push_back(&point);
        highest = std::max(highest, point.arena);
        if (point.budget && point.budget->arenas == point.arena) plot.budget = point.budget;
    }
    if (const SweepPoint* largest = largestFitting(sweep); largest && plot.holds(largest->value)) {
        const auto place = std::ranges::lower_bound(plot.points, largest->value, {}, &SweepPoint::value);
        if ((*place)->value != largest->value) plot.points.insert(place, largest);
    }
    // A capacity far above the curve is left out of view; it would flatten it.
    if (plot.budget && plot.budget->capacity / 3 <= highest) highest = std::max(highest, plot.budget->capacity);
    plot.topBytes = 1.15 * static_cast<double>(highest);
    const auto first = static_cast<double>(sweep.points.front().value);
    const auto last = static_cast<double>(sweep.points.back().value);
    const double margin = std::max(last - first, 1.0) * 0.02;
    plot.values = {first - margin, last + margin};
    plot.rect = toQRect(plotWithin(area.adjusted(0, theme.scaled(20), -theme.scaled(8), -2), theme, true));
    return plot;
}

void paintSweep(QPainter& painter, const SweepPlot& plot, std::int64_t present, const Theme& theme) {
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(theme.smallFont);
    paintGrid(painter, plot, theme);
    paintSweepLegend(painter, plot, theme);
    paintMarker(painter, plot, present, 0, uiText("now {}", groupDigits(present)), theme.muted, theme);
    if (const SweepPoint* largest = largestFitting(*plot.sweep)) {
        const bool isKnown = verdictOf(*plot.sweep) == Verdict::Fits;
        const QString label =
            uiText("{} {}fit up to {}", largest->counted, isKnown ? "" : "may ", groupDigits(largest->value));
        paintMarker(painter, plot, largest->value, 1, label, isKnown ? theme.good : theme.warning, theme);
    }
    paintCapacity(painter, plot, theme);
    paintCurve(painter, plot, &SweepPoint::arena, arenaPen(theme));
    if (plot.sweep->planner) paintCurve(painter, plot, &SweepPoint::peak, peakPen(theme));
    for (const SweepPoint* point : plot.points)
        paintDot(painter, plot.placeOf(*point), point->state, point->exceeds() ? theme.bad : theme.accent, theme);
}

}  // namespace stowage::ui
