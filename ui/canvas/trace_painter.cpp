#include "ui/canvas/trace_painter.h"

#include "ui/canvas/axes_painter.h"
#include "ui/look/strings.h"

namespace stowage::ui {

void paintSegments(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme) {
    if (!scene.showsSegments()) return;
    FlatFiller flat(painter);
    const QRgb fill = colourOf({Swatch::Scale::Free}, theme).rgb();
    const QRgb edge = theme.disabled.rgb();
    for (const ArenaId arena : scene.solution().plan().arenas.ids()) {
        const TracedDevice* device = scene.deviceOf(arena);
        if (!device) continue;
        for (const Segment& segment : device->segments) {
            const Box box{segment.life, segment.offset, segment.size, arena};
            const QRectF cut = cutTo(viewport.rectOf(box), viewport.plot);
            if (cut.isNull()) continue;
            const QRect rect(cut.topLeft().toPoint(), cut.bottomRight().toPoint() - QPoint(1, 1));
            if (!rect.isValid()) continue;
            flat.fill(rect, fill);
            if (rect.height() >= 6 && !segment.expandable) flat.fill({rect.topLeft(), QSize(rect.width(), 1)}, edge);
        }
    }
}

void paintFailures(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme, bool labelled) {
    painter.setFont(theme.smallFont);
    double clearFrom = viewport.plot.left;
    for (const DeviceFailure& failure : scene.failures()) {
        const QRectF column = columnOf(failure.request->step, viewport);
        if (column.isNull()) continue;
        const double x = std::round(column.center().x());
        painter.fillRect(QRectF(x - 1, column.top(), 2, column.height()), theme.bad);
        if (!labelled) continue;
        const QString text = uiText("out of memory: {}", formatBytes(failure.request->size));
        QRectF tag({x, viewport.plot.top + theme.scaled(18)}, tagSize(painter, text) + QSizeF(0, 2));
        if (tag.right() > viewport.plot.right) tag.moveRight(x);
        if (tag.left() < clearFrom) continue;
        drawTag(painter, tag, text, theme.card, theme.bad);
        clearFrom = tag.right() + 2;
    }
}

void paintUnplannedSteps(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme) {
    if (!scene.problem().document.options.steps) return;
    const Lifetime range = plannedSteps(scene.problem());
    const PixelRect& plot = viewport.plot;
    for (const PixelRect& outside : {PixelRect{plot.left, plot.top, viewport.xOf(range.first), plot.bottom},
                                     PixelRect{viewport.xOf(range.last + 1), plot.top, plot.right, plot.bottom}})
        painter.fillRect(cutTo(outside, plot), withAlpha(theme.window, 0.75));
}

void paintStepCursor(QPainter& painter, const Scene& scene, Step step, const Viewport& viewport, const Theme& theme) {
    const auto failsHere = [step](const DeviceFailure& failure) { return failure.request->step == step; };
    const QRectF column = columnOf(step, viewport);
    if (column.isNull() || step == scene.problem().live.peakStep || std::ranges::any_of(scene.failures(), failsHere))
        return;
    painter.fillRect(column, withAlpha(theme.accent, 0.12));
    painter.fillRect(QRectF(std::floor(column.center().x()), column.top(), 1, column.height()), theme.accentText);
}

}  // namespace stowage::ui
