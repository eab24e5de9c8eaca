#include "ui/graph/graph_painter.h"

#include "ui/canvas/axes_painter.h"
#include "ui/canvas/legend.h"
#include "ui/canvas/live_strip.h"
#include "ui/graph/graph_labels.h"
#include "ui/graph/graph_shapes.h"
#include "ui/graph/graph_text.h"
#include "ui/look/strings.h"

namespace stowage::ui {
namespace {

QColor edgeColour(const Theme& theme) {
    return mixed(theme.card, theme.muted, 0.55);
}

QColor fillIn(const Graph& graph, OpId op, const Theme& theme) {
    return graph.foldedAt(op) ? mixed(theme.card, theme.accent, 0.22)
                              : fillOf(*graph.wholeScene(), graph.wholeOp(op), theme);
}

// The result is at least a pixel each way, so that nothing vanishes however far out the view is.
QRect wholePixels(const PixelRect& rect) {
    return {qRound(rect.left), qRound(rect.top), std::max(qRound(rect.right) - qRound(rect.left), 1),
            std::max(qRound(rect.height()), 1)};
}

PixelRect barOf(const GraphGeometry& geometry, EdgeId edge, double thickness) {
    const EdgeSegment trunk = geometry.trunkOf(edge);
    return {trunk.from.x, trunk.from.y - thickness / 2, trunk.to.x, trunk.from.y + thickness / 2};
}

// Picks a few ops for each pixel column. Models repeat their layers, so a regular stride might meet only one op type.
std::vector<OpId> sampleOps(const GraphGeometry& geometry) {
    constexpr double opsToAPixel = 4;
    const Lifetime steps = geometry.visibleOps();
    const auto stride = static_cast<Step>(std::max(1 / (opsToAPixel * geometry.viewport().pixelsPerStep()), 1.0));
    std::vector<OpId> ops;
    for (Step run = steps.first / stride; run * stride <= steps.last; ++run)
        ops.push_back(static_cast<OpId>(std::min(run * stride + run % stride, steps.last)));
    return ops;
}

// Paints a distant view with plain fills, whose cost depends on the pixels and not on the graph.
void paintOverview(QPainter& painter, const Graph& graph, const GraphGeometry& geometry, const Theme& theme) {
    const GraphLayout& layout = geometry.layout();
    const std::vector<OpId> ops = sampleOps(geometry);
    FlatFiller filler(painter);
    const QRgb faint = mixed(theme.card, theme.muted, 0.16).rgb();
    for (const OpId op : ops) {
        int top = layout.lanes.ofOp[op];
        int bottom = top;
        for (const EdgeId edge : layout.dataflow.edgesAt[op]) {
            top = std::min(top, layout.lanes.ofEdge[edge]);
            bottom = std::max(bottom, layout.lanes.ofEdge[edge]);
        }
        const double x = geometry.boxOf(op).left;
        const double from = std::max(geometry.yOf(top), geometry.plot().top);
        const double to = std::min(geometry.yOf(bottom), geometry.plot().bottom);
        if (from < to) filler.fill(wholePixels({x, from, x, to}), faint);
    }
    const QRgb ink = geometry.lanePitch() < 2 ? faint : edgeColour(theme).rgb();
    for (const EdgeId edge : geometry.visibleEdges()) filler.fill(wholePixels(barOf(geometry, edge, 1)), ink);
    for (const OpId op : ops)
        filler.fill(wholePixels(geometry.boxOf(op)).adjusted(0, -1, 0, 1), fillIn(graph, op, theme).rgb());
}

void paintOverviewSelection(QPainter& painter, const GraphGeometry& geometry, std::span<const EdgeId> selected,
                            const Theme& theme) {
    constexpr std::size_t mostMarked = 4000;
    for (std::size_t i = 0; i < selected.size(); i += selected.size() / mostMarked + 1)
        painter.fillRect(wholePixels(barOf(geometry, selected[i], 3)).adjusted(-2, 0, 2, 0), theme.accentText);
}

// An op that writes a selected edge has a solid outline, and one that reads it has a dashed one.
QPen outlineOf(const Dataflow& dataflow, OpId op, std::span<const EdgeId> selected, const QPen& plain,
               const Theme& theme) {
    QPen pen = plain;
    for (const EdgeId edge : dataflow.edgesAt[op]) {
        if (!std::ranges::binary_search(selected, edge)) continue;
        if (dataflow.edges[edge].portAt(stepOf(op))->writes) return {theme.text, 2};
        pen = QPen(theme.text, 1.5);
        pen.setDashPattern({2, 2});
    }
    return pen;
}

void paintDetail(QPainter& painter, const Graph& graph, const GraphGeometry& geometry, std::span<const EdgeId> selected,
                 const Theme& theme) {
    const GraphLayout& layout = geometry.layout();
    const std::vector<EdgeId> edges = geometry.visibleEdges();
    for (const EdgeId edge : edges)
        drawEdge(painter, geometry, edge, layout.dataflow.edges[edge].tile ? theme.good : edgeColour(theme), theme);
    for (const EdgeId edge : edges) {
        if (std::ranges::binary_search(selected, edge)) drawEdge(painter, geometry, edge, theme.accentText, theme);
    }
    for (const GraphFrameId frame : geometry.visibleFrames())
        drawCarryArrows(painter, geometry, layout.frames[frame], theme);
    for (Step step = geometry.visibleOps().first; step <= geometry.visibleOps().last; ++step) {
        const auto op = static_cast<OpId>(step);
        const QColor fill = fillIn(graph, op, theme);
        const QPen plain =
            isRejected(graph.scene->problem(), op) ? QPen(theme.bad, 2) : QPen(mixed(fill, theme.text, 0.25), 1);
        painter.setPen(outlineOf(layout.dataflow, op, selected, plain, theme));
        painter.setBrush(fill);
        // A second box behind the first marks a module.
        if (graph.foldedAt(op)) painter.drawRoundedRect(toQRect(geometry.boxOf(op)).translated(3, -4), 5, 5);
        drawOpBox(painter, geometry, op);
    }
}

// The axis covers whatever has spilled below the plot.
void paintStepAxis(QPainter& painter, const QRectF& area, const Graph& graph, const GraphGeometry& geometry,
                   const Theme& theme) {
    const PixelRect& plot = geometry.plot();
    const PixelRect axis{geometry.bounds().left, plot.bottom, geometry.bounds().right, area.bottom()};
    painter.fillRect(toQRect(axis), theme.card);
    drawRule(painter, plot.left, plot.right, plot.bottom + 1, theme.border);
    painter.setFont(theme.smallFont);
    if (!graph.folding) {
        paintStepLabels(painter, *graph.scene, {.steps = geometry.viewport().steps, .plot = plot}, theme);
        return;
    }
    const Scene& whole = *graph.wholeScene();
    for (Step step = geometry.visibleOps().first; step <= geometry.visibleOps().last; ++step) {
        const Lifetime steps = graph.folding->modules[step].steps;
        const QRectF cell(geometry.viewport().xOf(step), plot.bottom + 4, geometry.viewport().pixelsPerStep(),
                          theme.scaled(15));
        painter.setPen(theme.text);
        drawFitted(painter, cell, Qt::AlignCenter,
                   steps.length() > 1 ? uiText("{}–{}", steps.first, steps.last) : QString::number(steps.first));
        painter.setPen(theme.muted);
        drawFitted(painter, cell.translated(0, cell.height()), Qt::AlignCenter,
                   uiText(formatBytes(whole.problem().live.at(whole.fullestStep(steps)))));
    }
    painter.fillRect(QRectF(QPointF(area.left(), plot.bottom + 2), QPointF(plot.left, area.bottom())), theme.card);
    painter.setPen(theme.muted);
    painter.drawText(QRectF(area.left(), plot.bottom + 4, plot.left - area.left() - 6, theme.scaled(32)),
                     Qt::AlignRight, u"steps\nmost live"_s);
}

void paintNoGraph(QPainter& painter, const QRectF& area, bool canStartOne, const Theme& theme) {
    const double middle = area.center().y() - theme.scaled(16);
    painter.setFont(theme.headingFont);
    painter.setPen(theme.text);
    painter.drawText(QRectF(area.topLeft(), QPointF(area.right(), middle)), Qt::AlignHCenter | Qt::AlignBottom,
                     canStartOne ? u"Build a graph"_s : u"This document has no graph"_s);
    painter.setFont(theme.font);
    painter.setPen(theme.muted);
    painter.drawText(QRectF(QPointF(area.left() + 20, middle + 8), QPointF(area.right() - 20, area.bottom())),
                     Qt::AlignHCenter | Qt::AlignTop | Qt::TextWordWrap,
                     canStartOne ? u"Choose a type under Add Operator, below."_s
                                 : u"It gives each tensor a lifetime, but no operators that read or write them.\n"
                                   "File › New Graph starts one of your own."_s);
}

}  // namespace

GraphGeometry geometryIn(const QRectF& area, const GraphLayout& layout, Viewport viewport, const Theme& theme) {
    viewport.plot = plotWithin(area, theme, true);
    return {layout, viewport, theme.scaled(100) / 100.0};
}

void paintGraph(QPainter& painter, const QRectF& area, const Graph& graph, const Viewport& viewport, const Theme& theme,
                std::span<const EdgeId> selected) {
    if (!graph.layout) {
        paintNoGraph(painter, area, graph.scene->problem().document.tensors.empty(), theme);
        return;
    }
    const Scene& scene = *graph.scene;
    const GraphGeometry geometry = geometryIn(area, *graph.layout, viewport, theme);
    Viewport whole = geometry.viewport();
    whole.plot = geometry.plot();
    const Profile& live = graph.wholeScene()->problem().live;
    const QRectF peak =
        graph.marksPeak && live.peak > 0 ? columnOf(stepOf(graph.opAtWholeStep(live.peakStep)), whole) : QRectF();

    painter.setRenderHint(QPainter::Antialiasing);
    if (!geometry.isOverview()) painter.fillRect(peak, theme.peak);
    for (const GraphFrameId frame : geometry.visibleFrames())
        drawFrame(painter, geometry, graph.layout->frames[frame], theme);
    if (geometry.isOverview()) {
        paintOverview(painter, graph, geometry, theme);
        painter.fillRect(peak, withAlpha(theme.bad, 0.3));
        paintOverviewSelection(painter, geometry, selected, theme);
    } else {
        paintDetail(painter, graph, geometry, selected, theme);
    }
    paintGraphLabels(painter, scene, geometry, theme);
    paintStepAxis(painter, area, graph, geometry, theme);
}

void paintHover(QPainter& painter, const GraphGeometry& geometry, GraphPart part, const Theme& theme) {
    painter.setRenderHint(QPainter::Antialiasing);
    const QColor ink = withAlpha(theme.text, 0.45);
    if (const auto* op = std::get_if<OpId>(&part)) {
        painter.setPen(QPen(ink, 2));
        painter.setBrush(Qt::NoBrush);
        drawOpBox(painter, geometry, *op);
    } else if (const auto* edge = std::get_if<EdgeId>(&part); edge && geometry.isOverview()) {
        painter.fillRect(wholePixels(barOf(geometry, *edge, 3)), ink);
    } else if (edge) {
        drawEdge(painter, geometry, *edge, ink, theme);
    }
}

Figure graphFigure(const Graph& graph, const Camera& camera, const FigureStyle& style) {
    const Theme& theme = style.theme;
    const QSize size = style.size;
    const auto paint = [=, viewport = camera.viewportIn({})](QPainter& painter) {
        const Scene& scene = *graph.scene;
        const QRectF page = withinMargins(size);
        const double left = plotWithin(page, theme, true).left;
        const double row = theme.scaled(26);
        const QRectF title(left, page.top(), page.right() - left, row);
        const QRectF legend = title.translated(0, page.height() - row);
        const QRectF live(page.left(), legend.top() - 48, page.width(), 48);
        paintGraph(painter, {QPointF(page.left(), title.bottom()), live.topRight()}, graph, viewport, theme);
        painter.fillRect(QRectF(0, 0, size.width(), title.bottom()), theme.card);
        painter.fillRect(QRectF(0, live.top(), size.width(), size.height() - live.top()), theme.card);
        painter.setFont(theme.headingFont);
        painter.setPen(theme.text);
        drawFitted(painter, title, Qt::AlignLeft, style.titleOr(uiText(scene.problem().document.name)));
        if (!graph.layout) return;
        if (!graph.folding) paintLiveBytes(painter, scene, viewport.steps, live, theme);
        if (style.showsLegend && !graph.folding) paintLegend(painter, scene.colouring(), legend, theme);
    };
    return {size, theme.card, paint};
}

}  // namespace stowage::ui
