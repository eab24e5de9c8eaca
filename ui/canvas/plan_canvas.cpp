#include "ui/canvas/plan_canvas.h"

#include "ui/canvas/axes_painter.h"
#include "ui/canvas/plan_painter.h"
#include "ui/look/strings.h"
#include "ui/scene/facts.h"

#include <QApplication>
#include <QKeyEvent>
#include <QToolTip>

#include <cmath>

namespace stowage::ui {
namespace {

QString tooltipFor(const Scene& scene, ItemId item, const Theme& theme) {
    constexpr int longest = 420;
    const QFontMetrics metrics(theme.font);
    const auto cell = [&](std::string_view text) {
        return metrics.elidedText(shown(text), Qt::ElideMiddle, theme.scaled(longest)).toHtmlEscaped();
    };
    QString html = u"<p style='white-space:pre;margin-bottom:4px'><b>"_s + cell(nameOf(scene.problem(), item)) +
                   u"</b></p><table>"_s;
    for (const Fact& fact : factsOf(scene, item)) {
        const QColor ink = fact.kind == Fact::Kind::Caution ? theme.bad : theme.text;
        html += u"<tr><td style='white-space:pre;color:%1'>%2  </td><td style='white-space:pre;color:%3'>%4</td></tr>"_s
                    .arg(theme.muted.name(), cell(fact.label), ink.name(), cell(fact.text));
    }
    return html + u"</table>"_s;
}

}  // namespace

PlanCanvas::PlanCanvas(Workbench& bench, Camera& camera) : m_bench(bench), m_camera(camera) {
    setAccessibleName(u"Plan"_s);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setAttribute(Qt::WA_OpaquePaintEvent);
    setMinimumSize(240, 140);
    connect(&camera, &Camera::moved, this, qOverload<>(&QWidget::update));
    connect(&bench.appearance, &Appearance::changed, this, &PlanCanvas::invalidate);
    connect(&bench.selection, &Selection::changed, this, &PlanCanvas::refreshSelection);
}

void PlanCanvas::setScene(ScenePtr scene) {
    if (scene == m_scene) return;
    m_scene = std::move(scene);
    m_hovered.reset();
    if (m_press) m_press->item.reset();
    refreshSelection();
    invalidate();
}

Viewport PlanCanvas::viewport() const {
    return m_camera.viewportIn(
        plotWithin(rect(), m_bench.theme(), m_scene && !m_scene->problem().document.ops.empty()));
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
    return itemAt(*m_scene, view, position.x(), position.y());
}

void PlanCanvas::invalidate() {
    m_pictured.reset();
    update();
}

void PlanCanvas::refreshSelection() {
    m_selected = m_scene ? m_bench.selection.itemsIn(m_scene->problem()) : std::vector<ItemId>();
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
    paintPlan(painter, *m_scene, view, m_bench.theme());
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
    if (m_hovered)
        paintOutline(painter, view.rectOf(m_scene->boxOf(*m_hovered)), view, QPen(withAlpha(theme.text, 0.6), 1.5));
    const auto current = m_bench.selection.current();
    paintSelection(painter, *m_scene, view, theme, m_selected,
                   current ? findItem(m_scene->problem(), *current) : std::nullopt);
    if (m_gesture) m_gesture->paint(painter, theme);
}

bool PlanCanvas::event(QEvent* event) {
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
    if (m_press || (event->button() != Qt::LeftButton && event->button() != Qt::MiddleButton)) return;
    m_press = {event->position(), event->button(), event->modifiers(), itemUnder(event->position())};
}

void PlanCanvas::mouseMoveEvent(QMouseEvent* event) {
    if (!m_press) {
        setHovered(itemUnder(event->position()));
        return;
    }
    if (!m_gesture) {
        if ((event->position() - m_press->position).manhattanLength() < 4) return;
        m_gesture = std::make_unique<PanGesture>(m_camera, viewport(), m_press->position);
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
    }
    endGesture();
}

void PlanCanvas::endGesture() {
    m_gesture.reset();
    m_press.reset();
    unsetCursor();
    update();
}

void PlanCanvas::click(const Press& press) {
    const bool extend = press.modifiers.testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier);
    if (!press.item) {
        if (!extend) m_bench.selection.clear();
    } else if (const Origin origin = m_scene->problem().items[*press.item].origin; extend) {
        m_bench.selection.toggle(origin);
    } else {
        m_bench.selection.set({origin});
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
    const auto origin = m_bench.selection.current();
    const auto current = origin ? findItem(problem, *origin) : std::nullopt;
    const auto start = direction > 0 ? -1 : count;
    const auto item = static_cast<ItemId>(
        ((current ? static_cast<std::ptrdiff_t>(indexOf(*current)) : start) + direction + count) % count);
    m_bench.selection.set({problem.items[item].origin});
    m_camera.reveal(m_scene->boxOf(item));
}

void PlanCanvas::keyPressEvent(QKeyEvent* event) {
    constexpr double stride = 0.15;
    switch (event->key()) {
    case Qt::Key_Escape:
        if (m_gesture) m_gesture->cancel();
        if (!m_press) m_bench.selection.clear();
        endGesture();
        break;
    case Qt::Key_Down: selectNeighbour(1); break;
    case Qt::Key_Up: selectNeighbour(-1); break;
    case Qt::Key_Left: m_camera.pan(-stride, 0); break;
    case Qt::Key_Right: m_camera.pan(stride, 0); break;
    case Qt::Key_PageUp: m_camera.pan(0, 3 * stride); break;
    case Qt::Key_PageDown: m_camera.pan(0, -3 * stride); break;
    default: QWidget::keyPressEvent(event);
    }
}

void PlanCanvas::leaveEvent(QEvent* /*event*/) {
    setHovered(std::nullopt);
}

}  // namespace stowage::ui
