#include "ui/graph/graph_labels.h"

#include "ui/graph/graph_shapes.h"
#include "ui/graph/graph_text.h"
#include "ui/look/strings.h"
#include "ui/scene/properties.h"

#include <cmath>

namespace stowage::ui {
namespace {

class Labeller {
public:
    Labeller(QPainter& painter, const Scene& scene, const GraphGeometry& geometry, const Theme& theme)
        : m_painter(painter),
          m_scene(scene),
          m_problem(scene.problem()),
          m_geometry(geometry),
          m_theme(theme),
          m_metrics(theme.smallFont),
          m_page(toQRect(geometry.plot()).adjusted(-theme.scaled(62), -4, theme.scaled(10), 0)) {
        painter.setFont(theme.smallFont);
    }

    void run() {
        const GraphLayout& layout = m_geometry.layout();
        pointToHiddenOps();
        for (const GraphFrameId frame : m_geometry.visibleFrames()) caption(layout.frames[frame]);
        if (!m_geometry.hasLabels()) return;

        std::vector<OpId> ops;
        for (Step step = m_geometry.visibleOps().first; step <= m_geometry.visibleOps().last; ++step)
            ops.push_back(static_cast<OpId>(step));
        std::erase_if(ops, [&](OpId op) { return layout.dataflow.isConstantOp(op); });
        const std::vector<EdgeId> edges = m_geometry.visibleEdges();
        for (const OpId op : ops) m_taken.push_back(toQRect(m_geometry.boxOf(op)));
        for (const EdgeId edge : edges) keepClear(edge);
        for (const OpId op : ops) labelType(op);
        for (const EdgeId edge : edges) labelEnds(edge);
        for (const GraphFrameId frame : m_geometry.visibleFrames()) keepClear(layout.frames[frame]);
        for (const EdgeId edge : edges) labelTrunk(edge);
        for (const OpId op : ops) labelName(op);
    }

private:
    bool isClear(const QRectF& rect) const {
        return m_page.contains(rect) &&
               std::ranges::none_of(m_taken, [&rect](const QRectF& taken) { return taken.intersects(rect); });
    }

    // Writes the first wording that has room, above or below `anchor` and centred on it as far as the page allows.
    bool write(const Wordings& wordings, QPointF anchor, Qt::Edge side, double room, const QColor& ink) {
        if (!m_page.contains(anchor)) return false;
        return std::ranges::any_of(wordings, [&](const std::string& wording) {
            const QString text = uiText(wording);
            QRectF rect(0, 0, std::ceil(m_metrics.horizontalAdvance(text)) + 4, m_metrics.height());
            if (rect.width() > std::min(room, m_page.width())) return false;
            rect.moveLeft(std::clamp(anchor.x() - rect.width() / 2, m_page.left(), m_page.right() - rect.width()));
            rect.moveTop(side == Qt::TopEdge ? anchor.y() - rect.height() - 1 : anchor.y() + 1);
            if (!isClear(rect)) return false;
            m_taken.push_back(rect);
            m_painter.setPen(ink);
            drawFitted(m_painter, rect, Qt::AlignCenter, text);
            return true;
        });
    }

    // Draws the first wording that has room as a tag on the visible part of a horizontal line.
    bool tag(const Wordings& wordings, double left, double right, double y, double alignment, const QColor& ink) {
        constexpr double corner = 6;
        left = std::max(left, m_page.left()) + corner;
        right = std::min(right, m_page.right()) - corner;
        for (const std::string& wording : wordings) {
            const QString text = uiText(wording);
            QRectF rect({}, tagSize(m_painter, text));
            rect.moveTo(std::round(std::lerp(left, right - rect.width(), alignment)),
                        std::round(y - rect.height() / 2));
            if (rect.width() > right - left || !isClear(rect)) continue;
            m_taken.push_back(rect);
            drawTag(m_painter, rect, text, ink, mixed(m_theme.card, ink, 0.1));
            return true;
        }
        return false;
    }

    // Among thousands of lanes, it is easy to zoom in on some that hold nothing.
    void pointToHiddenOps() {
        const Lifetime steps = m_geometry.visibleOps();
        if (m_geometry.viewport().pixelsPerStep() < 1) return;
        std::size_t above = 0;
        std::size_t below = 0;
        for (Step step = steps.first; step <= steps.last; ++step) {
            const PixelRect box = m_geometry.boxOf(static_cast<OpId>(step));
            above += box.bottom < m_page.top() ? 1 : 0;
            below += box.top > m_page.bottom() ? 1 : 0;
        }
        const auto point = [&](std::size_t count, std::string_view arrow, double y) {
            if (count > 0)
                tag({fmt::format("{} {}", arrow, counted(count, "operator"))}, m_page.left(), m_page.right(), y, 1,
                    m_theme.accentText);
        };
        point(above, "↑", m_page.top() + m_metrics.height());
        point(below, "↓", m_page.bottom() - m_metrics.height());
    }

    void caption(const GraphFrame& frame) {
        const PixelRect outline = m_geometry.outlineOf(frame);
        const QColor ink = inkOf(frame, m_theme);
        // In a low window, the caption of the frame around this one may be in the way.
        for (const double alignment : {0.0, 0.2, 1.0}) {
            if (tag(captionsOf(m_problem, frame), outline.left, outline.right, outline.top, alignment, ink)) break;
        }
        if (frame.kind == GraphFrame::Kind::Kernel) {
            const Wordings endings = endingsOf(m_problem, *m_problem.fusion.groupOf(frame.firstOp()));
            tag(endings, outline.left, outline.right, outline.bottom, 1, ink);
        }
        if (m_geometry.isOverview()) return;
        const std::size_t count = std::min(frame.carryArrows.size(), mostCarryArrows);
        for (std::size_t index = 0; index < count; ++index) {
            const auto [start, first, second, end] = cornersOf(m_geometry, frame, index);
            const double alignment = static_cast<double>(index + 1) / static_cast<double>(count + 1);
            tag(labelsOf(m_problem, frame.carryArrows[index]), std::min(first.x(), second.x()),
                std::max(first.x(), second.x()), first.y(), alignment, ink);
            m_taken.push_back(QRectF(start, first).normalized().adjusted(-2, 0, 2, 0));
            m_taken.push_back(QRectF(end, second).normalized().adjusted(-2, 0, 2, 0));
        }
    }

    void keepClear(const GraphFrame& frame) {
        const PixelRect outline = m_geometry.outlineOf(frame);
        for (const double x : {outline.left, outline.right}) m_taken.emplace_back(x, outline.top, 1, outline.height());
    }

    void keepClear(EdgeId edge) {
        const Route route = m_geometry.routeOf(edge);
        const double half = m_geometry.widthOf(edge) / 2;
        const EdgeSegment& trunk = route.trunk;
        m_taken.emplace_back(trunk.from.x, trunk.from.y - half, trunk.to.x - trunk.from.x, 2 * half);
        for (const EdgeSegment& bend : route.bends) {
            const double middle = (bend.from.x + bend.to.x) / 2;
            m_taken.push_back(QRectF(middle - half, bend.from.y, 2 * half, bend.to.y - bend.from.y).normalized());
        }
    }

    void labelType(OpId op) {
        const QRectF box = toQRect(m_geometry.boxOf(op));
        const std::string type = shortLabel(m_problem.graph.ops[op]);
        const double room = 2 * m_geometry.viewport().pixelsPerStep();
        const QPointF above(box.center().x(), box.top());
        const QPointF below(box.center().x(), box.bottom());
        if (isRejected(m_problem, op) && !write({"rejected"}, above, Qt::TopEdge, room, m_theme.bad))
            write({"rejected"}, below, Qt::BottomEdge, room, m_theme.bad);
        const bool fits = m_metrics.horizontalAdvance(uiText(type)) <= box.width() - 2;
        if (!fits && (write({type}, below, Qt::BottomEdge, room, m_theme.text) ||
                      write({type}, above, Qt::TopEdge, room, m_theme.text)))
            return;
        m_painter.setPen(m_theme.boxText);
        if (box.height() >= m_theme.smallFont.pixelSize())
            drawFitted(m_painter, box.adjusted(1, 0, -1, 0), Qt::AlignCenter, uiText(type));
    }

    void labelName(OpId op) {
        const QRectF box = toQRect(m_geometry.boxOf(op));
        const Op& details = m_problem.graph.ops[op];
        const double room = m_geometry.viewport().pixelsPerStep();
        if (room < m_theme.scaled(56) || lowerCased(details.name) == shortLabel(details)) return;
        write({std::string(shortName(details.name))}, {box.center().x(), box.bottom()}, Qt::BottomEdge, room,
              m_theme.muted);
    }

    void labelEnds(EdgeId id) {
        const Edge& edge = m_geometry.layout().dataflow.edges[id];
        const EdgeSegment trunk = m_geometry.trunkOf(id);
        const auto label = [&](PixelPoint end, const char* role) {
            const Wordings wordings{std::string(shortName(m_problem.graph.tensors[edge.tensor].name)), role};
            const double room = m_theme.scaled(120);
            for (const double lift : {6.0, m_geometry.boxHeight() / 2}) {
                if (write({wordings.front()}, {end.x, end.y - lift}, Qt::TopEdge, room, m_theme.text)) return;
            }
            write(wordings, {end.x, end.y + m_geometry.boxHeight() / 2}, Qt::BottomEdge, room, m_theme.text);
        };
        if (edge.hasOpenStart()) label(trunk.from, "input");
        if (edge.isOutput) label(trunk.to, "output");
    }

    // The label goes along the trunk if that is long enough, and otherwise over the gap between two boxes.
    void labelTrunk(EdgeId id) {
        const Edge& edge = m_geometry.layout().dataflow.edges[id];
        const Wordings wordings = labelsOf(m_scene, edge);
        const QColor ink = edge.tile ? m_theme.good : m_theme.muted;
        const Viewport& view = m_geometry.viewport();
        const EdgeSegment trunk = m_geometry.trunkOf(id);
        const double left = std::max(trunk.from.x, m_page.left());
        const double right = std::min(trunk.to.x, m_page.right());
        for (const double fraction : {0.5, 0.3, 0.7}) {
            const QPointF anchor(std::lerp(left, right, fraction), trunk.from.y - m_geometry.widthOf(id) / 2);
            if (write(wordings, anchor, Qt::TopEdge, right - left + (edge.tile ? view.pixelsPerStep() / 2 : 0), ink))
                return;
        }
        if (edge.hasOpenStart() || edge.isOutput || view.pixelsPerStep() < m_theme.scaled(40)) return;
        // A name would crowd the row, unless the steps are wide.
        const double room = view.pixelsPerStep();
        const Wordings offered = !edge.tile && room < m_theme.scaled(130) ? Wordings{wordings.back()} : wordings;
        const double lift = m_geometry.boxHeight() / 2;
        for (const double shift : {0.0, -0.35, 0.35}) {
            const double x = view.xOf(edge.ports.front().step + 1) + shift * room;
            if (write(offered, {x, trunk.from.y - lift}, Qt::TopEdge, room, ink)) return;
        }
        write(offered, {view.xOf(edge.ports.front().step + 1), trunk.from.y + lift}, Qt::BottomEdge, room, ink);
    }

    QPainter& m_painter;
    const Scene& m_scene;
    const Problem& m_problem;
    const GraphGeometry& m_geometry;
    const Theme& m_theme;
    QFontMetricsF m_metrics;
    QRectF m_page;
    std::vector<QRectF> m_taken;
};

}  // namespace

void paintGraphLabels(QPainter& painter, const Scene& scene, const GraphGeometry& geometry, const Theme& theme) {
    Labeller(painter, scene, geometry, theme).run();
}

}  // namespace stowage::ui
