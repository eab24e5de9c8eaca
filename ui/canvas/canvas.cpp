#include "ui/canvas/canvas.h"

#include "ui/canvas/paint_helpers.h"
#include "ui/look/context_menu.h"
#include "ui/look/value_edit.h"

#include <QKeyEvent>
#include <QMenu>
#include <QToolTip>

#include <cmath>

namespace stowage::ui {

Canvas::Canvas(const QString& name, Workbench& bench, Camera& camera, Selection& selection)
    : m_bench(bench), m_camera(camera), m_selection(selection) {
    setAccessibleName(name);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(240, 140);
    connect(&camera, &Camera::moved, this, &Canvas::invalidate);
    connect(&bench.appearance, &Appearance::changed, this, &Canvas::invalidate);
}

const QImage& Canvas::picture() {
    const QSize pixels = size() * devicePixelRatio();
    if (m_pictureIsCurrent && m_picture.size() == pixels) return m_picture;
    if (m_picture.size() != pixels) m_picture = QImage(pixels, QImage::Format_RGB32);
    m_picture.setDevicePixelRatio(devicePixelRatio());
    m_picture.fill(m_bench.theme().card);
    QPainter painter(&m_picture);
    paintPicture(painter);
    m_pictureIsCurrent = true;
    return m_picture;
}

void Canvas::invalidate() {
    m_pictureIsCurrent = false;
    update();
}

bool Canvas::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && m_press) {
        event->accept();  // No command may run in the middle of a drag.
        return true;
    }
    // A dialog takes the release of the button away.
    if (event->type() == QEvent::WindowBlocked && m_press) cancelGesture();
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), interactiveScene() && !m_press ? tipAt(help->pos()) : QString(), this);
    return true;
}

void Canvas::mousePressEvent(QMouseEvent* event) {
    if (m_press || !interactiveScene() || (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton))
        return;
    m_press = {.scene = interactiveScene(),
               .viewport = viewport(),
               .position = event->position(),
               .button = event->button(),
               .modifiers = event->modifiers(),
               .item = itemUnder(event->position()),
               .isDoubleClick = event->type() == QEvent::MouseButtonDblClick};
}

void Canvas::mouseMoveEvent(QMouseEvent* event) {
    constexpr double leastDrag = 4;
    if (!m_press) {
        hover(event->position());
        return;
    }
    if (!m_gesture) {
        if ((event->position() - m_press->position).manhattanLength() < leastDrag) return;
        if (m_press->button == Qt::LeftButton) m_gesture = gestureFor(*m_press);
        if (!m_gesture) m_gesture = makePanGesture(*m_press, m_camera);
        invalidate();
        hover(std::nullopt);
        setCursor(m_gesture->cursor());
    }
    m_gesture->move(event->position());
    update();
}

void Canvas::mouseReleaseEvent(QMouseEvent* event) {
    if (!m_press || event->button() != m_press->button) return;
    if (m_gesture) {
        m_gesture->release();
    } else if (m_press->button == Qt::LeftButton) {
        click(*m_press);
    }
    endGesture();
}

void Canvas::cancelGesture() {
    if (m_gesture) m_gesture->cancel();
    endGesture();
}

void Canvas::endGesture() {
    const bool wasHolding = isHoldingBox();
    m_gesture.reset();
    m_press.reset();
    unsetCursor();
    invalidate();
    if (wasHolding) Q_EMIT boxReleased();
}

void Canvas::wheelEvent(QWheelEvent* event) {
    constexpr double notch = 120;
    if (m_press) return;
    // Some systems turn the wheel sideways while Shift is held.
    const QPoint turn = event->angleDelta();
    if (std::abs(turn.x()) > std::abs(turn.y()) && event->modifiers() == Qt::NoModifier) {
        m_camera.pan(-turn.x() / notch / 10, 0);
    } else {
        zoomAt(event->position(), std::pow(1.3, (turn.y() != 0 ? turn.y() : turn.x()) / notch), event->modifiers());
    }
    hover(event->position());
}

void Canvas::zoomBy(double factor) {
    if (interactiveScene()) zoomAt(toQRect(viewport().plot).center(), factor, Qt::NoModifier);
}

void Canvas::zoomAt(QPointF position, double factor, Qt::KeyboardModifiers modifiers) {
    if (!interactiveScene()) return;
    const Viewport view = viewport();
    const bool heightsOnly = modifiers.testFlag(Qt::ShiftModifier);
    const bool stepsOnly = modifiers.testFlag(Qt::ControlModifier);
    const double heightFactor = std::min(factor, std::max(mostHeightZoom(heightsOnly), 1.0));
    const double step = std::clamp(view.stepAt(position.x()), view.steps.from, view.steps.to);
    const double height = std::clamp(view.heightAt(position.y()), view.heights.from, view.heights.to);
    m_camera.zoom(heightsOnly ? 1 : factor, stepsOnly ? 1 : heightFactor, step, height);
}

void Canvas::keyPressEvent(QKeyEvent* event) {
    if (m_press) {
        if (event->key() == Qt::Key_Escape) cancelGesture();
        return;
    }
    switch (interactiveScene() ? event->key() : Qt::Key_unknown) {
    case Qt::Key_Escape: m_selection.clear(); break;
    case Qt::Key_Return:
    case Qt::Key_Enter: Q_EMIT editRequested(Field::Size); break;
    case Qt::Key_Left: onLeftOrRight(-1, event->modifiers()); break;
    case Qt::Key_Right: onLeftOrRight(1, event->modifiers()); break;
    case Qt::Key_Up: onUpOrDown(-1); break;
    case Qt::Key_Down: onUpOrDown(1); break;
    case Qt::Key_PageUp: m_camera.pan(0, 0.5); break;
    case Qt::Key_PageDown: m_camera.pan(0, -0.5); break;
    default: QWidget::keyPressEvent(event);
    }
}

void Canvas::leaveEvent(QEvent* /*event*/) {
    hover(std::nullopt);
}

void Canvas::contextMenuEvent(QContextMenuEvent* event) {
    if (m_press) return;
    QMenu& menu = makeContextMenu(this);
    const QPointF position = event->pos();
    fillMenu(menu, position);
    if (interactiveScene()) {
        menu.addSeparator();
        QMenu* zoom = menu.addMenu(u"&Zoom"_s);
        const auto addZoom = [&](const QString& text, double factor, Qt::KeyboardModifiers modifiers) {
            zoom->addAction(text, this, [=, this] { zoomAt(position, factor, modifiers); });
        };
        addZoom(u"&In"_s, 2, Qt::NoModifier);
        addZoom(u"&Out"_s, 0.5, Qt::NoModifier);
        addZoom(u"In on the &Steps"_s, 2, Qt::ControlModifier);
        addZoom(u"In on the &Heights"_s, 2, Qt::ShiftModifier);
        menu.addAction(u"Centre &Here"_s, this, [this, position] {
            const PixelRect plot = viewport().plot;
            m_camera.pan((position.x() - plot.left) / plot.width() - 0.5,
                         (plot.bottom - position.y()) / plot.height() - 0.5);
        });
        menu.addAction(u"&Fit Everything"_s, &m_camera, &Camera::fit);
    }
    showContextMenu(menu, event->globalPos());
}

// The menu is open for a while, so the scene that it speaks of may be gone by the time a command is chosen.
void Canvas::addCommand(QMenu& menu, const QString& text, const std::function<Status()>& command) {
    const QPoint position = mapFromGlobal(QCursor::pos());
    menu.addAction(text, this, [this, command, position, document = m_bench.session.document()] {
        const Status done =
            m_bench.session.document() == document ? command() : fail("the document has changed meanwhile");
        if (!done) showRefusalAt(this, rect().contains(position) ? position : rect().center(), done.error());
    });
}

void Canvas::addMoveCommands(QMenu& menu, OpId op) {
    addCommand(menu, u"Run the Operator &Earlier"_s, [this, op] { return moveOp(op, -1); });
    addCommand(menu, u"Run the Operator &Later"_s, [this, op] { return moveOp(op, 1); });
}

Status Canvas::moveOp(OpId op, int direction) {
    if (!m_bench.planJob.sceneIsCurrent()) return fail("the plan is still catching up with the last change");
    const Problem& problem = m_bench.planJob.scene()->problem();
    const Step target = stepOf(problem.graph.originalOf(op)) + direction;
    return m_bench.editor.moverOf(problem, op).and_then([&](const OpMover& mover) -> Status {
        if (!mover.range().contains(target)) return fail("its dependencies allow only {}", formatSteps(mover.range()));
        return m_bench.session.perform(u"Move Operator"_s, mover.moveTo(target));
    });
}

}  // namespace stowage::ui
