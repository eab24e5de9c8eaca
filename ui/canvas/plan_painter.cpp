#include "ui/canvas/plan_painter.h"

#include "ui/canvas/axes_painter.h"
#include "ui/canvas/box_painter.h"
#include "ui/canvas/flow_painter.h"
#include "ui/canvas/tail_painter.h"
#include "ui/canvas/trace_painter.h"
#include "ui/look/strings.h"

namespace stowage::ui {
namespace {

void paintWarnings(QPainter& painter, const Scene& scene, const PixelRect& plot, const Theme& theme) {
    painter.setFont(theme.smallFont);
    double top = plot.top - 4;
    for (const std::string& warning : scene.warnings()) {
        const QString text = asSentence(uiText(warning));
        QRectF tag({0, top}, tagSize(painter, text).boundedTo({plot.width() * 0.8, plot.height()}) + QSizeF(0, 2));
        tag.moveRight(plot.right);
        drawTag(painter, tag, text, theme.bad, theme.badFill);
        top = tag.bottom() + 2;
    }
}

void paintUses(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme, ItemId item) {
    constexpr double barHeight = 3;
    const Problem& problem = scene.problem();
    const auto mark = [&](OpId op, bool writes) {
        const QRectF column = columnOf(stepOf(op), viewport);
        if (column.isNull()) return;
        painter.fillRect(column, withAlpha(theme.accent, 0.08));
        const QRectF bar(column.left() + 0.5, column.bottom() + 1.5, column.width() - 1, barHeight);
        painter.setPen(theme.accentText);
        painter.setBrush(writes ? theme.accentText : theme.card);
        painter.drawRect(bar);
    };
    if (const auto tensor = problem.items[item].origin.tensor()) {
        for (const OpId op : problem.usage.readers(*tensor)) mark(op, false);
    }
    if (const auto producer = producerOf(problem, item)) mark(*producer, true);
}

// Blending thousands of slivers one by one would take several frames, so they are filled into a layer that is blended
// once.
void paintTint(QPainter& painter, const DrawList& list, std::span<const ItemId> items, const PixelRect& plot,
               const Theme& theme) {
    const double ratio = painter.device()->devicePixelRatio();
    QImage layer(QSize(qCeil(plot.right), qCeil(plot.bottom)) * ratio, QImage::Format_ARGB32_Premultiplied);
    layer.setDevicePixelRatio(ratio);
    layer.fill(Qt::transparent);
    QPainter layerPainter(&layer);
    FlatFiller filler(layerPainter);
    for (const auto* shapes : {&list.slivers, &list.boxes}) {
        for (const Shape& shape : *shapes) {
            if (std::ranges::binary_search(items, shape.item))
                filler.fill(cutTo(shape.rect, plot).toRect(), theme.accent.rgb());
        }
    }
    layerPainter.end();
    painter.setOpacity(0.55);
    painter.drawImage(0, 0, layer);
    painter.setOpacity(1);
}

}  // namespace

void paintPlan(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme,
               const PaintOptions& options) {
    painter.setRenderHint(QPainter::Antialiasing);
    paintSegments(painter, scene, viewport, theme);
    paintUnplannedSteps(painter, scene, viewport, theme);
    paintAxes(painter, scene, viewport, theme);
    paintTail(painter, scene, viewport, theme);
    const DrawList list = visibleShapes(scene, viewport, options.displace);
    paintShapes(painter, scene, viewport, theme, list, options.isFaded);
    paintReuseArrows(painter, scene, viewport, theme, options.displace);
    paintLimits(painter, scene, viewport, theme, list, options);
    paintFailures(painter, scene, viewport, theme, true);
    paintWarnings(painter, scene, viewport.plot, theme);
}

void paintSelection(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme,
                    std::span<const ItemId> items, std::optional<ItemId> current, const Displacement& displace) {
    constexpr std::size_t mostOutlined = 600;
    painter.setRenderHint(QPainter::Antialiasing);
    if (current && items.size() == 1) paintUses(painter, scene, viewport, theme, *current);
    const auto outline = [&](ItemId item) {
        const PixelRect planned = viewport.rectOf(scene.boxOf(item));
        if (const auto rect = displace ? displace(item, planned) : planned)
            paintOutline(painter, *rect, viewport, QPen(theme.text, items.size() > 1 && rect->height() < 8 ? 0.8 : 2));
    };
    if (items.size() <= mostOutlined) {
        std::ranges::for_each(items, outline);
        return;
    }
    // The outlines of so many items would cover everything, so those in the picture are tinted instead.
    paintTint(painter, visibleShapes(scene, viewport, displace), items, viewport.plot, theme);
    if (current) outline(*current);
}

void paintOutline(QPainter& painter, const PixelRect& box, const Viewport& viewport, const QPen& pen) {
    constexpr double leastSide = 6;
    const double wider = std::max(leastSide - box.width(), 0.0) / 2;
    const double taller = std::max(leastSide - box.height(), 0.0) / 2;
    const PixelRect& plot = viewport.plot;
    const QRectF rect = cutTo({box.left - wider, box.top - taller, box.right + wider, box.bottom + taller},
                              {plot.left - 2, plot.top - 2, plot.right + 2, plot.bottom + 2});
    if (rect.isNull()) return;
    painter.setPen(pen);
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(rect, 3, 3);
}

}  // namespace stowage::ui
