#include "ui/allocator/heap/heap_painter.h"
#include "ui/look/strings.h"

namespace stowage::ui {
namespace {

// A long run is sampled twice for each pixel.
QPolygonF fragmentationLine(const ScriptRun& run, const PixelRect& plot) {
    const std::size_t count = run.outcomes().size();
    const std::size_t points = std::min(count, static_cast<std::size_t>(2 * plot.width()));
    QPolygonF line;
    for (std::size_t point = 0; point < points; ++point) {
        const double y =
            plot.bottom - plot.height() * run.outcomes()[(point + 1) * count / points - 1].usage.fragmentation();
        for (const std::size_t side : {point, point + 1})
            line << QPointF(plot.left + plot.width() * static_cast<double>(side) / static_cast<double>(points), y);
    }
    return line;
}

}  // namespace

QColor colourOfLane(std::size_t lane, const Theme& theme) {
    return std::array{theme.accentText, theme.warning, theme.good, theme.muted}[lane];
}

PixelRect paintFragmentation(QPainter& painter, const HeapFrame& frame, const QRectF& area, const Theme& theme) {
    const double line = theme.scaled(18);
    const PixelRect plot{area.left() + theme.scaled(36), area.top() + line + 6, area.right(), area.bottom() - 6};
    const auto requests = static_cast<double>(std::max<std::size_t>(frame.lanes.front().run->outcomes().size(), 1));
    const auto xOf = [&](double request) { return plot.left + plot.width() * request / requests; };
    painter.setFont(theme.strongFont);
    painter.setPen(theme.text);
    drawFitted(painter, {area.topLeft(), QSizeF(area.width(), line)}, Qt::AlignLeft,
               u"Fragmentation after each request"_s);
    painter.setFont(theme.smallFont);
    for (const auto& [y, label] : {std::pair(plot.top, u"100%"_s), std::pair(plot.bottom, u"0%"_s)}) {
        drawRule(painter, plot.left, plot.right, y, theme.border);
        painter.setPen(theme.muted);
        drawFitted(painter, {area.left(), y - line / 2, plot.left - area.left() - 4, line}, Qt::AlignRight, label);
    }
    if (const Moment* moment = frame.lanes.front().moment()) {
        const double width = std::max(plot.width() / requests, 2.0);
        painter.fillRect(QRectF(xOf(moment->request + 0.5) - width / 2, plot.top, width, plot.height()),
                         withAlpha(theme.accent, width > 4 ? 0.12 : 0.6));
    }
    if (frame.firstDifference) {
        const double x = xOf(static_cast<double>(*frame.firstDifference));
        painter.setPen(QPen(theme.muted, 1, Qt::DashLine));
        painter.drawLine(QLineF(x, plot.top, x, plot.bottom));
    }
    painter.setBrush(Qt::NoBrush);
    for (std::size_t lane = frame.lanes.size(); lane-- > 0;) {
        const ScriptRun& run = *frame.lanes[lane].run;
        painter.setPen(QPen(colourOfLane(lane, theme), 1.6));
        painter.drawPolyline(fragmentationLine(run, plot));
        // A cross marks each of the first failures.
        constexpr std::size_t mostCrosses = 200;
        for (const std::size_t failure : firstFew(run.failures(), mostCrosses)) {
            const QPointF at(xOf(static_cast<double>(failure) + 0.5),
                             plot.bottom - plot.height() * run.outcomes()[failure].usage.fragmentation());
            painter.setPen(QPen(theme.bad, 2));
            for (const double slope : {-4.0, 4.0}) painter.drawLine(at - QPointF(4, slope), at + QPointF(4, slope));
        }
    }
    return plot;
}

}  // namespace stowage::ui
