#include "ui/graph/graph_canvas.h"

#include "ui/graph/graph_painter.h"
#include "ui/graph/graph_text.h"
#include "ui/look/strings.h"
#include "ui/look/value_edit.h"

#include <QKeyEvent>

#include <cmath>

namespace stowage::ui {

GraphCanvas::GraphCanvas(Workbench& bench, Camera& camera) : Canvas(u"Graph"_s, bench, camera, bench.selection) {
    connect(&bench.selection, &Selection::changed, this, &GraphCanvas::takeSelection);
}

void GraphCanvas::setGraph(Graph graph) {
    const bool sameLayout = graph.layout == m_graph.layout;
    m_graph = std::move(graph);
    if (!sameLayout) {
        m_hovered = {};
        if (!m_graph.layout || !gesture() || !gesture()->changesDocument()) endGesture();
        takeSelection();
        if (m_graph.layout) camera().setWorld(worldOf(m_graph));
    }
    invalidate();
}

GraphGeometry GraphCanvas::parts() const {
    return geometryIn(rect(), *m_graph.layout, camera().viewportIn({}), bench().theme());
}

std::optional<Box> GraphCanvas::whereIs(Origin origin) const {
    if (!m_graph.layout) return std::nullopt;
    const GraphLayout& layout = *m_graph.layout;
    if (const auto op = origin.workspaceOp(); op && indexOf(*op) < m_graph.wholeScene()->problem().graph.ops.size())
        return placeOf(layout, m_graph.opAtWholeStep(stepOf(*op)));
    const auto edges = edgesOf(layout, std::array{origin});
    return edges.empty() ? std::nullopt : std::optional(placeOf(layout, edges.front()));
}

GraphPart GraphCanvas::partUnder(QPointF position) const {
    return m_graph.layout ? parts().partAt({position.x(), position.y()}) : GraphPart();
}

void GraphCanvas::takeSelection() {
    m_selected = m_graph.layout ? edgesOf(*m_graph.layout, selection().all()) : std::vector<EdgeId>();
    const auto current = selection().current();
    const auto place = current ? whereIs(*current) : std::nullopt;
    m_op = place ? std::optional(static_cast<OpId>(place->life.first)) : std::nullopt;
    invalidate();
}

void GraphCanvas::hover(std::optional<QPointF> position) {
    const GraphPart part = position ? partUnder(*position) : GraphPart();
    if (m_hovered != part) update();
    m_hovered = part;
}

void GraphCanvas::paintPicture(QPainter& painter) {
    if (m_graph.scene) paintGraph(painter, rect(), m_graph, camera().viewportIn({}), bench().theme(), m_selected);
}

void GraphCanvas::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = bench().theme();
    QPainter painter(this);
    painter.drawImage(0, 0, picture());
    if (!m_graph.scene) {
        const bool working = bench().isBusy() || bench().planJob.scene();
        painter.setPen(theme.muted);
        painter.drawText(rect(), Qt::AlignCenter, working ? u"Working…"_s : u"There is no graph to show."_s);
    } else if (bench().planJob.isLagging() || m_graph.wholeScene() != bench().planJob.scene()) {
        painter.fillRect(rect(), withAlpha(theme.card, 0.45));
    } else if (m_graph.layout) {
        painter.setClipRect(toQRect(parts().bounds()));
        paintHover(painter, parts(), m_hovered, theme);
    }
    painter.setClipping(false);
    painter.setRenderHint(QPainter::Antialiasing);
    if (gesture()) gesture()->paint(painter);
}

QString GraphCanvas::tipAt(QPointF position) const {
    const Theme& theme = bench().theme();
    QStringList lines;
    for (const std::string& line : describePart(m_graph, partUnder(position)))
        lines << QFontMetrics(theme.font).elidedText(uiText(line), Qt::ElideMiddle, theme.scaled(640));
    return plainTip(lines.join(u'\n'));
}

std::unique_ptr<Gesture> GraphCanvas::gestureFor(const Press& press) {
    const GraphPart part = partUnder(press.position);
    const auto* op = std::get_if<OpId>(&part);
    if (!op || m_graph.folding) return nullptr;
    return press.modifiers.testFlag(Qt::ShiftModifier) ? makeConnectGesture(*op)
                                                       : makeMoveOpGesture(press, bench(), *op);
}

void GraphCanvas::click(const Press& press) {
    const GraphPart part = partUnder(press.position);
    const auto* op = std::get_if<OpId>(&part);
    if (op && m_graph.foldedAt(*op) && press.button == Qt::LeftButton) {
        if (!press.isDoubleClick) Q_EMIT unfoldRequested(*op);
        return;
    }
    std::vector<Origin> origins;
    if (op) origins = originsOf(m_graph, *op);
    if (const auto* edge = std::get_if<EdgeId>(&part)) origins = {m_graph.layout->dataflow.edges[*edge].tensor};
    if (press.modifiers.testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier)) {
        for (const Origin origin : origins) selection().toggle(origin);
    } else {
        selection().set(std::move(origins));
    }
    if (op) m_op = *op;
}

// Unless the user zooms the heights only, lanes stop growing once their labels fit, so that many stay in view.
double GraphCanvas::mostHeightZoom(bool heightsOnly) const {
    return bench().theme().scaled(heightsOnly ? 80 : 24) / parts().lanePitch();
}

void GraphCanvas::onLeftOrRight(int direction, Qt::KeyboardModifiers modifiers) {
    if (modifiers.testFlag(Qt::ShiftModifier)) {
        panAcross(direction);
    } else if (modifiers.testFlag(Qt::ControlModifier)) {
        moveCurrentOp(direction);
    } else {
        selectNextOp(direction);
    }
}

void GraphCanvas::selectNextOp(int direction) {
    const Span inView = camera().steps();
    const auto start = static_cast<Step>(direction > 0 ? std::ceil(inView.from) : std::floor(inView.to) - 1);
    const Step last = std::ssize(m_graph.layout->lanes.ofOp) - 1;
    const auto op = static_cast<OpId>(std::clamp<Step>(m_op ? stepOf(*m_op) + direction : start, 0, last));
    selection().set(originsOf(m_graph, op));
    m_op = op;
    camera().reveal(placeOf(*m_graph.layout, op));
}

void GraphCanvas::moveCurrentOp(int direction) {
    if (!m_op || m_graph.foldedAt(*m_op) || !bench().planJob.sceneIsCurrent()) return;
    if (const Status done = moveOp(m_graph.wholeOp(*m_op), direction); !done)
        showRefusalAt(this, toQRect(parts().boxOf(*m_op)).center().toPoint(), done.error());
}

void GraphCanvas::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Space && m_op && m_graph.foldedAt(*m_op)) {
        Q_EMIT unfoldRequested(*m_op);
    } else {
        Canvas::keyPressEvent(event);
    }
}

void GraphCanvas::onUpOrDown(int direction) {
    if (!m_op) {
        selectNextOp(1);
        return;
    }
    const OpId op = *m_op;
    const Dataflow& dataflow = m_graph.layout->dataflow;
    const std::vector<EdgeId>& edges = dataflow.edgesAt[op];
    if (edges.empty()) return;
    const auto at = std::ranges::find_first_of(edges, m_selected) - edges.begin();
    const EdgeId next = edges[(at + direction + std::ssize(edges)) % std::ssize(edges)];
    selection().set({dataflow.edges[next].tensor});
    m_op = op;
}

}  // namespace stowage::ui
