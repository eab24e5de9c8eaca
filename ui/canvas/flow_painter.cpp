#include "ui/canvas/flow_painter.h"

#include "core/model/nesting.h"
#include "ui/look/strings.h"

namespace stowage::ui {
namespace {

void paintBufferName(QPainter& painter, const Scene& scene, ArenaId id, const QRectF& band, const Theme& theme) {
    const double line = painter.fontMetrics().height() - 2;
    if (band.height() < line - 3) return;
    const Arena& arena = scene.solution().plan().arenas[id];
    const bool namesPool = scene.problem().pools.size() > 1;
    const std::string kind = arena.pageLocked ? "pinned" : scene.problem().document.pools[arena.pool];
    const bool twoLines = band.height() >= 2 * line - 4;
    QRectF cell(band.left() - theme.scaled(64), band.center().y() - line * (twoLines ? 1 : 0.5), theme.scaled(58),
                line);
    painter.setPen(theme.text);
    drawFitted(painter, cell, Qt::AlignRight,
               uiText("{} {}", namesPool || arena.pageLocked ? kind : "buffer", indexOf(id)));
    if (!twoLines) return;
    painter.setPen(theme.muted);
    drawFitted(painter, cell.translated(0, line), Qt::AlignRight, uiText(formatBytes(arena.size)));
}

void paintRegions(QPainter& painter, const Op& op, const Viewport& viewport, const Theme& theme) {
    const PixelRect& plot = viewport.plot;
    for (std::size_t index = 0; index < op.regions.size(); ++index) {
        const QRectF column = cutTo(viewport.columnsOf(op.regions[index].steps), plot);
        if (column.width() < 12) continue;
        painter.setPen(QPen(withAlpha(theme.warning, 0.7), 1, Qt::DotLine));
        painter.drawLine(column.topLeft(), column.bottomLeft());
        painter.drawLine(column.topRight(), column.bottomRight());
        painter.setPen(theme.warning);
        const std::string kind = op.control == Control::Loop ? "copy" : "branch";
        const bool once = op.control == Control::Loop && op.regions.size() == 1;
        drawFitted(painter, {column.left() + 4, plot.top - 4, column.width() - 8, 1.0 * painter.fontMetrics().height()},
                   Qt::AlignCenter, once ? uiText("{}: body", op.name) : uiText("{}: {} {}", op.name, kind, index + 1));
    }
}

}  // namespace

void paintBuffers(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme) {
    const auto& arenas = scene.solution().plan().arenas;
    for (const ArenaId id : arenas.ids()) {
        const PixelRect& plot = viewport.plot;
        const QRectF band =
            cutTo({plot.left, viewport.yOf(id, arenas[id].size), plot.right, viewport.yOf(id, 0)}, plot);
        if (band.height() < 1) continue;
        painter.fillRect(band, withAlpha(theme.muted, 0.1));
        paintBufferName(painter, scene, id, band, theme);
    }
    // Only the outermost regions are marked, since their captions share one line.
    const LoweredGraph& graph = scene.problem().graph;
    for (const OpId op : opsIn(graph, std::nullopt)) paintRegions(painter, graph.ops[op], viewport, theme);
}

void paintReuseArrows(QPainter& painter, const Scene& scene, const Viewport& viewport, const Theme& theme,
                      const Displacement& displace) {
    constexpr double head = 4;
    if (viewport.pixelsPerStep() < 3 * head) return;
    const auto& blocks = scene.problem().blocks;
    const PixelRect& plot = viewport.plot;
    const auto isInPlace = [&](BlockId block) {
        const PixelRect planned = viewport.rectOf(scene.boxOf(blocks[block].owner));
        return !displace || displace(blocks[block].owner, planned) == planned;
    };
    const QColor ink = withAlpha(theme.text, 0.75);
    painter.setBrush(ink);
    for (const auto& [from, to, at, length] : scene.reuses()) {
        const double top = viewport.yOf(at.arena, at.offset + length);
        const double bottom = viewport.yOf(at.arena, at.offset);
        const double y = std::max((top + bottom) / 2, bottom - 2.5 * head);  // The arrow stays below the labels.
        const double tail = std::max(viewport.xOf(blocks[from].life.last + 1) - 1.5 * head, plot.left);
        const double tip = viewport.xOf(blocks[to].life.first) + head;
        if (bottom - top < 1.5 * head || y < plot.top || y > plot.bottom || tip < plot.left + head || tail > plot.right)
            continue;
        if (!isInPlace(from) || !isInPlace(to)) continue;
        painter.setPen(QPen(ink, 1.2));
        painter.drawLine(QPointF(tail, y), QPointF(std::min(tip - head, plot.right), y));
        painter.setPen(Qt::NoPen);
        const double base = tip - 1.5 * head;
        if (tip <= plot.right)
            painter.drawPolygon(QPolygonF({{tip, y}, {base, y - head + 0.5}, {base, y + head - 0.5}}));
    }
}

}  // namespace stowage::ui
