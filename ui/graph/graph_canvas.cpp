#include "ui/graph/graph_canvas.h"

#include "core/order/reorder.h"
#include "ui/graph/graph_painter.h"
#include "ui/graph/graph_words.h"
#include "ui/look/strings.h"
#include "ui/look/value_edit.h"

#include <QKeyEvent>
#include <QToolTip>

#include <cmath>

namespace stowage::ui {

GraphCanvas::GraphCanvas(Workbench& bench, Camera& camera) : m_bench(bench), m_camera(camera) {
    setAccessibleName(u"Graph"_s);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(240, 140);
    connect(&camera, &Camera::moved, this, &GraphCanvas::invalidate);
    connect(&bench.appearance, &Appearance::changed, this, &GraphCanvas::invalidate);
    connect(&bench.selection, &Selection::changed, this, &GraphCanvas::takeSelection);
}

void GraphCanvas::setGraph(Graph graph) {
    const bool sameLayout = graph.layout == m_graph.layout;
    m_graph = std::move(graph);
    if (!sameLayout) {
        m_hovered = {};
        if (!m_graph.layout || !m_gesture || !m_gesture->changesDocument()) endDrag();
        takeSelection();
        if (m_graph.layout) m_camera.setWorld(worldOf(m_graph));
    }
    invalidate();
}

GraphGeometry GraphCanvas::parts() const {
    return geometryIn(rect(), *m_graph.layout, m_camera.viewportIn({}), m_bench.theme());
}

void GraphCanvas::zoomBy(double factor) {
    if (m_graph.layout) zoomAt(toQRect(parts().plot()).center(), factor, Qt::NoModifier);
}

std::optional<Box> GraphCanvas::whereIs(Origin origin) const {
    if (!m_graph.layout) return std::nullopt;
    const GraphLayout& layout = *m_graph.layout;
    if (const auto op = origin.workspaceOp(); op && indexOf(*op) < layout.lanes.ofOp.size())
        return placeOf(layout, *op);
    const auto wires = wiresOf(layout, std::array{origin});
    return wires.empty() ? std::nullopt : std::optional(placeOf(layout, wires.front()));
}

GraphPart GraphCanvas::partUnder(QPointF position) const {
    return m_graph.layout ? parts().partAt({position.x(), position.y()}) : GraphPart();
}

void GraphCanvas::invalidate() {
    m_pictureIsCurrent = false;
    update();
}

void GraphCanvas::takeSelection() {
    m_selected = m_graph.layout ? wiresOf(*m_graph.layout, m_bench.selection.all()) : std::vector<WireId>();
    const auto current = m_bench.selection.current();
    const auto place = current ? whereIs(*current) : std::nullopt;
    m_op = place ? std::optional(static_cast<OpId>(place->life.first)) : std::nullopt;
    invalidate();
}

void GraphCanvas::setHovered(GraphPart part) {
    if (std::exchange(m_hovered, part) != part) update();
}

void GraphCanvas::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = m_bench.theme();
    const QSize pixels = size() * devicePixelRatio();
    if (!m_pictureIsCurrent || m_picture.size() != pixels) {
        if (m_picture.size() != pixels) m_picture = QImage(pixels, QImage::Format_RGB32);
        m_picture.setDevicePixelRatio(devicePixelRatio());
        m_picture.fill(theme.card);
        QPainter painter(&m_picture);
        if (m_graph.scene) paintGraph(painter, rect(), m_graph, m_camera.viewportIn({}), theme, m_selected);
        m_pictureIsCurrent = true;
    }
    QPainter painter(this);
    painter.drawImage(0, 0, m_picture);
    if (!m_graph.scene) {
        const bool working = m_bench.isBusy() || m_bench.planning.scene();
        painter.setPen(theme.muted);
        painter.drawText(rect(), Qt::AlignCenter, working ? u"Working…"_s : u"There is no graph to show."_s);
    } else if (m_bench.planning.isLagging() || m_graph.scene != m_bench.planning.scene()) {
        painter.fillRect(rect(), withAlpha(theme.card, 0.45));
    } else if (m_graph.layout) {
        painter.setClipRect(toQRect(parts().bounds()));
        paintHover(painter, parts(), m_hovered, theme);
    }
    painter.setClipping(false);
    painter.setRenderHint(QPainter::Antialiasing);
    if (m_gesture) m_gesture->paint(painter);
}

bool GraphCanvas::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && m_press) {
        event->accept();  // No command may run in the middle of a drag.
        return true;
    }
    if (event->type() != QEvent::ToolTip || !m_graph.layout) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QStringList lines;
    for (const std::string& line : describePart(m_graph, m_press ? GraphPart() : partUnder(help->pos())))
        lines
            << QFontMetrics(m_bench.theme().font).elidedText(shown(line), Qt::ElideMiddle, m_bench.theme().scaled(640));
    QToolTip::showText(help->globalPos(), plainTip(lines.join(u'\n')), this);
    return true;
}

void GraphCanvas::mousePressEvent(QMouseEvent* event) {
    if (m_press || !m_graph.layout || (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton))
        return;
    m_press = {m_graph.scene, parts().viewport(), event->position(), event->button(), event->modifiers()};
}

void GraphCanvas::mouseMoveEvent(QMouseEvent* event) {
    if (!m_press) {
        setHovered(partUnder(event->position()));
        return;
    }
    if (!m_gesture) {
        if ((event->position() - m_press->position).manhattanLength() < 4) return;
        const GraphPart part = m_press->button == Qt::LeftButton ? partUnder(m_press->position) : GraphPart();
        const auto* op = std::get_if<OpId>(&part);
        m_gesture = op ? makeMoveOpGesture(*m_press, m_bench, *op) : makePanGesture(*m_press, m_camera);
        setHovered({});
        setCursor(m_gesture->cursor());
    }
    m_gesture->move(event->position());
    update();
}

void GraphCanvas::mouseReleaseEvent(QMouseEvent* event) {
    if (!m_press || event->button() != m_press->button) return;
    if (m_gesture) m_gesture->release();
    if (!m_gesture && m_press->button == Qt::LeftButton) click(*m_press);
    endDrag();
}

void GraphCanvas::endDrag() {
    m_gesture.reset();
    m_press.reset();
    unsetCursor();
    update();
}

void GraphCanvas::click(const Press& press) {
    const GraphPart part = partUnder(press.position);
    const auto* op = std::get_if<OpId>(&part);
    std::vector<Origin> origins;
    if (op) origins = originsOf(m_graph, *op);
    if (const auto* wire = std::get_if<WireId>(&part)) origins = {m_graph.layout->wiring.wires[*wire].tensor};
    if (press.modifiers.testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier)) {
        for (const Origin origin : origins) m_bench.selection.toggle(origin);
    } else {
        m_bench.selection.set(std::move(origins));
    }
    if (op) m_op = *op;
}

void GraphCanvas::wheelEvent(QWheelEvent* event) {
    constexpr double notch = 120;
    if (m_press || !m_graph.layout) return;
    const QPoint turn = event->angleDelta();
    if (std::abs(turn.x()) > std::abs(turn.y()) && event->modifiers() == Qt::NoModifier) {
        m_camera.pan(-turn.x() / notch / 10, 0);
    } else {
        zoomAt(event->position(), std::pow(1.3, (turn.y() != 0 ? turn.y() : turn.x()) / notch), event->modifiers());
    }
    setHovered(partUnder(event->position()));
}

void GraphCanvas::zoomAt(QPointF position, double factor, Qt::KeyboardModifiers modifiers) {
    const GraphGeometry geometry = parts();
    const Viewport& view = geometry.viewport();
    const bool lanesOnly = modifiers.testFlag(Qt::ShiftModifier);
    // Unless asked, lanes stop spreading once their labels fit, so that as many as possible stay in view.
    const double widest = m_bench.theme().scaled(lanesOnly ? 80 : 24);
    const double laneFactor = std::min(factor, std::max(widest / geometry.lanePitch(), 1.0));
    m_camera.zoom(lanesOnly ? 1 : factor, modifiers.testFlag(Qt::ControlModifier) ? 1 : laneFactor,
                  std::clamp(view.stepAt(position.x()), view.steps.from, view.steps.to),
                  std::clamp(view.heightAt(position.y()), view.heights.from, view.heights.to));
}

void GraphCanvas::selectNextOp(int direction) {
    const Span inView = m_camera.steps();
    const auto start = static_cast<Step>(direction > 0 ? std::ceil(inView.from) : std::floor(inView.to) - 1);
    const Step last = std::ssize(m_graph.layout->lanes.ofOp) - 1;
    const auto op = static_cast<OpId>(std::clamp<Step>(m_op ? stepOf(*m_op) + direction : start, 0, last));
    m_bench.selection.set(originsOf(m_graph, op));
    m_op = op;
    m_camera.reveal(placeOf(*m_graph.layout, op));
}

void GraphCanvas::moveOp(int direction) {
    if (!m_op || !m_bench.planning.sceneIsCurrent()) return;
    const OpId op = *sourceOf(m_graph.scene->problem(), Origin::workspaceOf(*m_op)).workspaceOp();
    const Status done = OpMover::of(m_bench.session.document(), op).and_then([&](const OpMover& mover) -> Status {
        if (!mover.range().contains(stepOf(op) + direction))
            return fail("its dependencies allow only {}", formatSteps(mover.range()));
        return m_bench.session.perform(u"Move Operator"_s, mover.moveTo(stepOf(op) + direction));
    });
    if (!done) showRefusalAt(this, toQRect(parts().boxOf(*m_op)).center().toPoint(), done.error());
}

void GraphCanvas::selectNextWire(int direction) {
    if (!m_op) {
        selectNextOp(1);
        return;
    }
    const OpId op = *m_op;
    const Wiring& wiring = m_graph.layout->wiring;
    const std::vector<WireId>& wires = wiring.wiresAt[op];
    if (wires.empty()) return;
    const auto at = std::ranges::find_first_of(wires, m_selected) - wires.begin();
    m_bench.selection.set({wiring.wires[wires[(at + direction + std::ssize(wires)) % std::ssize(wires)]].tensor});
    m_op = op;
}

void GraphCanvas::keyPressEvent(QKeyEvent* event) {
    if (m_press) {
        if (event->key() != Qt::Key_Escape) return;
        if (m_gesture) m_gesture->cancel();
        endDrag();
        return;
    }
    const auto stepOrPan = [&](int direction) {
        if (event->modifiers().testFlag(Qt::ShiftModifier)) {
            m_camera.pan(0.15 * direction, 0);
        } else if (event->modifiers().testFlag(Qt::ControlModifier)) {
            moveOp(direction);
        } else {
            selectNextOp(direction);
        }
    };
    switch (m_graph.layout ? event->key() : Qt::Key_unknown) {
    case Qt::Key_Escape: m_bench.selection.clear(); break;
    case Qt::Key_Return:
    case Qt::Key_Enter: Q_EMIT editRequested(Field::Size); break;
    case Qt::Key_Left: stepOrPan(-1); break;
    case Qt::Key_Right: stepOrPan(1); break;
    case Qt::Key_Up: selectNextWire(-1); break;
    case Qt::Key_Down: selectNextWire(1); break;
    case Qt::Key_PageUp: m_camera.pan(0, 0.5); break;
    case Qt::Key_PageDown: m_camera.pan(0, -0.5); break;
    default: QWidget::keyPressEvent(event);
    }
}

void GraphCanvas::leaveEvent(QEvent* /*event*/) {
    setHovered({});
}

}  // namespace stowage::ui
