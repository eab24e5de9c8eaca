#include "ui/canvas/plan_canvas.h"

#include "core/model/nesting.h"
#include "ui/canvas/axes_painter.h"
#include "ui/canvas/plan_painter.h"
#include "ui/canvas/tooltip.h"
#include "ui/canvas/trace_painter.h"
#include "ui/look/value_edit.h"

#include <QApplication>
#include <QKeyEvent>
#include <QToolTip>

#include <cmath>

namespace stowage::ui {
PlanCanvas::PlanCanvas(Workbench& bench, Camera& camera, Selection& selection, Use use)
    : m_bench(bench), m_camera(camera), m_selection(selection), m_use(use) {
    setAccessibleName(u"Plan"_s);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(240, 140);
    connect(&camera, &Camera::moved, this, qOverload<>(&QWidget::update));
    connect(&bench.appearance, &Appearance::changed, this, &PlanCanvas::invalidate);
    connect(&selection, &Selection::changed, this, &PlanCanvas::refreshSelection);
    connect(&bench.planning, &Planning::sceneChanged, this, qOverload<>(&QWidget::update));
    connect(&bench.explaining, &Explaining::moved, this, qOverload<>(&QWidget::update));
    connect(&m_motion, &Motion::valueChanged, this, &PlanCanvas::invalidate);
    connect(&m_motion, &Motion::finished, this, &PlanCanvas::invalidate);
}

void PlanCanvas::setScene(ScenePtr scene) {
    if (scene == m_scene) return;
    constexpr int slide = 320;
    constexpr int slideWhileDragging = 110;
    if (scene && m_scene && isVisible() && m_bench.appearance.hasMotion()) {
        m_motion.begin(*m_scene, m_pictured.value_or(viewport()), displacement(), *scene,
                       m_gesture ? slideWhileDragging : slide);
    } else {
        m_motion.stop();
    }
    m_scene = std::move(scene);
    m_staging = {};
    m_hovered.reset();
    // A press outlives a better plan of the same tensors, and a gesture outlives the plans that it causes.
    const auto tensorsIn = [](const Scene& each) { return each.problem().document.tensors.size(); };
    if (m_press && (!m_scene || (!m_gesture && tensorsIn(*m_scene) != tensorsIn(*m_press->scene)))) endGesture();
    refreshSelection();
    invalidate();
}

Viewport PlanCanvas::viewport() const {
    return m_camera.viewportIn(
        plotWithin(rect(), m_bench.theme(), m_scene && !m_scene->problem().document.ops.empty()));
}

void PlanCanvas::setStaging(Staging staging) {
    m_staging = std::move(staging);
    invalidate();
}

Displacement PlanCanvas::displacement() const {
    return [this, held = m_gesture ? m_gesture->held() : std::nullopt](
               ItemId item, const PixelRect& planned) -> std::optional<PixelRect> {
        if (held && m_scene->problem().items[item].origin == *held) return std::nullopt;
        const PixelRect rect = m_motion.rectOf(item, planned);
        return m_staging.displace ? m_staging.displace(item, rect) : rect;
    };
}

std::optional<ItemId> PlanCanvas::currentItem() const {
    const auto current = m_selection.current();
    return current && m_scene ? findItem(m_scene->problem(), *current) : std::nullopt;
}

void PlanCanvas::showRefusal(const Error& error) {
    const Viewport view = viewport();
    const QRectF box = currentItem() ? cutTo(view.rectOf(m_scene->boxOf(*currentItem())), view.plot) : QRectF();
    showRefusalAt(this, (box.isNull() ? toQRect(view.plot) : box).center().toPoint(), error);
}

void PlanCanvas::setPlaceholder(const QString& text) {
    m_placeholder = text;
    update();
}

void PlanCanvas::zoomBy(double factor) {
    zoomAt(toQRect(viewport().plot).center(), factor, Qt::NoModifier);
}

std::optional<ItemId> PlanCanvas::itemUnder(QPointF position) const {
    const Viewport view = viewport();
    if (!m_scene || !toQRect(view.plot).adjusted(-3, -3, 3, 3).contains(position)) return std::nullopt;
    // The handles of the selected box stick out over its neighbours.
    const auto current = m_use == Use::Editing && m_selected.size() == 1 ? currentItem() : std::nullopt;
    const bool onHandle = current &&
                          toQRect(view.rectOf(m_scene->boxOf(*current))).adjusted(-4, -2, 4, 0).contains(position) &&
                          gripAt(view.rectOf(m_scene->boxOf(*current)), position) != Grip::Body;
    const auto item = onHandle ? current : itemAt(*m_scene, view, position.x(), position.y());
    return item && displacement()(*item, {}) ? item : std::nullopt;
}

// A speck in a crowd is not what the user means to drag, unless it has been selected.
bool PlanCanvas::canGrip(const Scene& scene, ItemId item) const {
    constexpr double leastSide = 5;
    const PixelRect rect = viewport().rectOf(scene.boxOf(item));
    const bool distinct =
        std::min(rect.width(), rect.height()) >= leastSide || m_selection.contains(scene.problem().items[item].origin);
    return m_use == Use::Editing && distinct;
}

std::optional<OpId> PlanCanvas::opLabelAt(QPointF position) const {
    const Viewport view = viewport();
    if (m_use != Use::Editing || !m_scene || position.y() <= view.plot.bottom + 3 || position.x() < view.plot.left)
        return std::nullopt;
    const Step step = view.stepsBetween(position.x(), position.x()).first;
    const Document& document = m_scene->problem().document;
    return opAt(document, step) && hasGraph(document) ? std::optional(static_cast<OpId>(step)) : std::nullopt;
}

std::unique_ptr<Gesture> PlanCanvas::gestureFor(const Press& press) {
    if (press.button == Qt::LeftButton) {
        if (const auto op = opLabelAt(press.position)) return makeMoveOpGesture(press, m_bench, *op);
        if (press.modifiers.testFlag(Qt::ShiftModifier)) return makeLassoGesture(press, m_selection, m_bench.theme());
        const bool draws = m_use == Use::Editing && press.modifiers.testFlag(Qt::ControlModifier);
        if (press.item ? canGrip(*press.scene, *press.item) : draws) return makeEditGesture(press, m_bench);
    }
    return makePanGesture(press, m_camera);
}

void PlanCanvas::invalidate() {
    m_pictured.reset();
    update();
}

void PlanCanvas::refreshSelection() {
    m_selected = m_scene ? m_selection.itemsIn(m_scene->problem()) : std::vector<ItemId>();
    m_concurrent = m_selected.size() == 1 ? m_scene->possiblyLiveWith(m_selected.front()) : std::vector<ItemId>();
    update();
}

void PlanCanvas::refreshPicture() {
    const Viewport view = viewport();
    const QSize pixels = size() * devicePixelRatio();
    if (m_pictured == view && m_picture.size() == pixels) return;
    if (m_picture.size() != pixels) m_picture = QImage(pixels, QImage::Format_RGB32);
    m_picture.setDevicePixelRatio(devicePixelRatio());
    m_picture.fill(m_bench.theme().card);
    QPainter painter(&m_picture);
    const bool displaced = isHoldingBox() || isMoving() || m_staging.displace;
    paintPlan(painter, *m_scene, view, m_bench.theme(),
              {displaced ? displacement() : Displacement(), m_staging.isFaded, m_staging.arenaSoFar});
    m_pictured = view;
}

void PlanCanvas::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = m_bench.theme();
    QPainter painter(this);
    if (!m_scene) {
        painter.fillRect(rect(), theme.card);
        painter.setPen(theme.muted);
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, m_placeholder);
        return;
    }
    refreshPicture();
    painter.drawImage(0, 0, m_picture);
    painter.setRenderHint(QPainter::Antialiasing);
    const Viewport& view = *m_pictured;
    if (m_bench.planning.isLagging()) painter.fillRect(rect(), withAlpha(theme.card, 0.45));
    if (m_staging.overlay) m_staging.overlay(painter, view, theme);
    if (m_use == Use::Editing)
        paintStepCursor(painter, *m_scene, m_bench.explaining.stepIn(m_scene->problem()), view, theme);
    const Displacement displace = displacement();
    const auto shownRect = [&](std::optional<ItemId> item) {
        return item ? displace(*item, view.rectOf(m_scene->boxOf(*item))) : std::nullopt;
    };
    if (const auto box = shownRect(m_hovered)) paintOutline(painter, *box, view, QPen(withAlpha(theme.text, 0.6), 1.5));
    for (const ItemId item : m_concurrent) {
        const auto box = shownRect(item);
        if (box && box->width() >= 2) paintOutline(painter, *box, view, QPen(theme.bad, 1.5, Qt::DashLine));
    }
    paintSelection(painter, *m_scene, view, theme, m_selected, currentItem(), displace);
    if (const auto box = shownRect(currentItem()); box && m_use == Use::Editing) paintHandles(painter, *box);
    if (m_gesture) m_gesture->paint(painter);
}

void PlanCanvas::paintHandles(QPainter& painter, const PixelRect& box) const {
    const PixelRect& plot = m_pictured->plot;
    const QRectF visible = cutTo(box, plot);
    if (visible.width() < 16 || visible.height() < 8) return;
    const double height = std::min(visible.height() - 2, 20.0);
    painter.setPen(QPen(m_bench.theme().text, 1.2));
    painter.setBrush(m_bench.theme().card);
    for (const double x : {box.left, box.right}) {
        if (x >= plot.left - 1 && x <= plot.right + 1)
            painter.drawRoundedRect(QRectF(x - 3, visible.center().y() - height / 2, 6, height), 3, 3);
    }
    if (box.top >= plot.top && visible.width() >= 40)
        painter.drawRoundedRect(QRectF(visible.center().x() - 9, box.top - 2.5, 18, 5), 2.5, 2.5);
}

bool PlanCanvas::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && m_press) {
        event->accept();  // No command may run in the middle of a drag.
        return true;
    }
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto item = m_press ? std::nullopt : itemUnder(help->pos());
    QToolTip::showText(help->globalPos(), item ? tooltipFor(*m_scene, *item, m_bench.theme()) : QString(), this);
    return true;
}

void PlanCanvas::setHovered(std::optional<ItemId> item) {
    if (std::exchange(m_hovered, item) != item) update();
}

void PlanCanvas::mousePressEvent(QMouseEvent* event) {
    if (m_press || !m_scene || (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton)) return;
    m_press = {m_scene,         viewport(),         event->position(),
               event->button(), event->modifiers(), itemUnder(event->position())};
}

void PlanCanvas::mouseMoveEvent(QMouseEvent* event) {
    if (!m_press) {
        setHovered(itemUnder(event->position()));
        const bool grippable = m_hovered && canGrip(*m_scene, *m_hovered);
        setCursor(grippable ? cursorFor(gripAt(viewport().rectOf(m_scene->boxOf(*m_hovered)), event->position()))
                            : Qt::ArrowCursor);
        if (opLabelAt(event->position())) setCursor(Qt::OpenHandCursor);
        return;
    }
    if (!m_gesture) {
        if ((event->position() - m_press->position).manhattanLength() < 4) return;
        m_gesture = gestureFor(*m_press);
        invalidate();
        setHovered(std::nullopt);
        setCursor(m_gesture->cursor());
    }
    m_gesture->move(event->position());
    update();
}

void PlanCanvas::mouseReleaseEvent(QMouseEvent* event) {
    if (!m_press || event->button() != m_press->button) return;
    if (m_gesture) {
        m_gesture->release();
    } else if (m_press->button == Qt::LeftButton) {
        click(*m_press);
        if (m_doubleClicked) Q_EMIT editRequested(Field::Size);
    }
    endGesture();
}

void PlanCanvas::mouseDoubleClickEvent(QMouseEvent* event) {
    mousePressEvent(event);
    if (m_press) m_doubleClicked = m_press->item && m_press->modifiers == Qt::NoModifier;
}

void PlanCanvas::endGesture() {
    const bool wasHolding = isHoldingBox();
    m_gesture.reset();
    m_press.reset();
    m_doubleClicked = false;
    unsetCursor();
    invalidate();
    if (wasHolding) Q_EMIT boxReleased();
}

void PlanCanvas::click(const Press& press) {
    const bool extend = press.modifiers.testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier);
    if (!press.item) {
        if (!extend) m_selection.clear();
        const double x = press.position.x();
        if (!extend && m_use == Use::Editing && x >= press.viewport.plot.left)
            m_bench.explaining.setStep(press.viewport.stepsBetween(x, x).first);
    } else if (const Origin origin = press.scene->problem().items[*press.item].origin; extend) {
        m_selection.toggle(origin);
    } else {
        m_selection.set({origin});
    }
}

void PlanCanvas::wheelEvent(QWheelEvent* event) {
    constexpr double notch = 120;
    if (m_press) return;
    // Some systems turn the wheel sideways while Shift is held.
    const QPoint turn = event->angleDelta();
    if (std::abs(turn.x()) > std::abs(turn.y()) && event->modifiers() == Qt::NoModifier) {
        m_camera.pan(-turn.x() / notch / 10, 0);
    } else {
        zoomAt(event->position(), std::pow(1.3, (turn.y() != 0 ? turn.y() : turn.x()) / notch), event->modifiers());
    }
    setHovered(itemUnder(event->position()));
}

void PlanCanvas::zoomAt(QPointF position, double factor, Qt::KeyboardModifiers modifiers) {
    if (!m_scene) return;
    const Viewport view = viewport();
    double heightFactor = modifiers.testFlag(Qt::ControlModifier) ? 1 : factor;
    // A long run needs far more zoom across than up. So, unless asked, offsets stop once typical boxes are large.
    if (!modifiers.testFlag(Qt::ShiftModifier)) {
        const double comfortable = 3 * static_cast<double>(m_scene->meanSize());
        heightFactor = std::min(heightFactor, std::max(view.heights.length() / comfortable, 1.0));
    }
    m_camera.zoom(modifiers.testFlag(Qt::ShiftModifier) ? 1 : factor, heightFactor,
                  std::clamp(view.stepAt(position.x()), view.steps.from, view.steps.to),
                  std::clamp(view.heightAt(position.y()), view.heights.from, view.heights.to));
}

void PlanCanvas::selectNeighbour(int direction) {
    if (!m_scene || m_scene->problem().items.empty()) return;
    const Problem& problem = m_scene->problem();
    const auto count = std::ssize(problem.items);
    const auto current = currentItem();
    const auto start = direction > 0 ? -1 : count;
    const auto item = static_cast<ItemId>(
        ((current ? static_cast<std::ptrdiff_t>(indexOf(*current)) : start) + direction + count) % count);
    m_selection.set({problem.items[item].origin});
    m_camera.reveal(m_scene->boxOf(item));
}

void PlanCanvas::shiftOrPan(int direction, Qt::KeyboardModifiers modifiers) {
    if (m_use == Use::Viewing || m_selection.all().empty()) {
        m_camera.pan(0.15 * direction, 0);
        return;
    }
    const Status done = m_bench.editor.shiftSelection(modifiers.testFlag(Qt::ShiftModifier) ? 0 : direction,
                                                      modifiers.testFlag(Qt::ControlModifier) ? 0 : direction);
    if (!done) showRefusal(done.error());
}

void PlanCanvas::keyPressEvent(QKeyEvent* event) {
    if (m_press) {
        if (event->key() != Qt::Key_Escape) return;
        if (m_gesture) m_gesture->cancel();
        endGesture();
        return;
    }
    switch (event->key()) {
    case Qt::Key_Escape: m_selection.clear(); break;
    case Qt::Key_Return:
    case Qt::Key_Enter: Q_EMIT editRequested(Field::Size); break;
    case Qt::Key_Down: selectNeighbour(1); break;
    case Qt::Key_Up: selectNeighbour(-1); break;
    case Qt::Key_Left: shiftOrPan(-1, event->modifiers()); break;
    case Qt::Key_Right: shiftOrPan(1, event->modifiers()); break;
    case Qt::Key_PageUp: m_camera.pan(0, 0.5); break;
    case Qt::Key_PageDown: m_camera.pan(0, -0.5); break;
    default: QWidget::keyPressEvent(event);
    }
}

void PlanCanvas::leaveEvent(QEvent* /*event*/) {
    setHovered(std::nullopt);
}

}  // namespace stowage::ui
