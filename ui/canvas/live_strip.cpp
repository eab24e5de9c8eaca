#include "ui/canvas/live_strip.h"

#include "ui/canvas/axes_painter.h"
#include "ui/look/strings.h"

#include <QMouseEvent>
#include <QToolTip>

#include <cmath>

namespace stowage::ui {
namespace {

Viewport stripViewport(Span steps, const QRectF& area, const Theme& theme) {
    const PixelRect margins = plotWithin(area, theme, false);
    return {.steps = steps, .plot = {margins.left, area.top() + 2, margins.right, area.bottom() - 2}};
}

}  // namespace

void paintLiveBytes(QPainter& painter, const Scene& scene, Span steps, const QRectF& area, const Theme& theme) {
    const Profile& live = scene.problem().live;
    Viewport view = stripViewport(steps, area, theme);
    view.heights = {0, 1.12 * static_cast<double>(std::max<Bytes>(live.peak, 1))};
    const PixelRect& plot = view.plot;

    // Flat fills, one a run of equal columns: an antialiased path through a jagged curve costs many frames.
    painter.setRenderHint(QPainter::Antialiasing, false);
    if (live.peak > 0) painter.fillRect(columnOf(live.peakStep, view), theme.peak);
    const auto rowAt = [&](int x) {
        const Step step = view.pixelsPerStep() >= 1 ? view.stepsBetween(x + 0.5, x + 0.5).first
                                                    : scene.fullestStep(view.stepsBetween(x, x + 1));
        return static_cast<int>(std::lround(view.yOf(static_cast<double>(live.at(step)))));
    };
    const auto right = static_cast<int>(plot.right);
    const QColor fill = mixed(theme.card, theme.accent, 0.2);
    for (int x = static_cast<int>(plot.left), row = rowAt(x), before = row; x < right;) {
        int end = x + 1;
        int next = row;
        while (end < right && (next = rowAt(end)) == row) ++end;
        painter.fillRect(x, row, end - x, static_cast<int>(plot.bottom) - row, fill);
        painter.fillRect(x, row - 1, end - x, 1, theme.accentText);
        painter.fillRect(x, std::min(row, before) - 1, 1, std::abs(row - before) + 1, theme.accentText);
        before = std::exchange(row, next);
        x = end;
    }
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme.border);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(toQRect(plot).adjusted(-0.5, -0.5, 0.5, 0.5));
    painter.setFont(theme.smallFont);
    painter.setPen(theme.muted);
    drawFitted(painter, {area.left(), plot.top, plot.left - area.left() - 6, plot.height()}, Qt::AlignRight,
               u"live bytes"_s);
}

LiveStrip::LiveStrip(Workbench& bench, Camera& camera) : m_bench(bench), m_camera(camera) {
    setAccessibleName(u"Live bytes"_s);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    connect(&camera, &Camera::moved, this, qOverload<>(&QWidget::update));
    connect(&bench.planning, &Planning::sceneChanged, this, &LiveStrip::invalidate);
    connect(&bench.appearance, &Appearance::changed, this, &LiveStrip::invalidate);
}

QSize LiveStrip::sizeHint() const {
    return {0, 46};
}

Viewport LiveStrip::viewport() const {
    return stripViewport({0, m_camera.world().steps}, rect(), m_bench.theme());
}

void LiveStrip::invalidate() {
    m_curve = {};
    update();
}

void LiveStrip::paintEvent(QPaintEvent* /*event*/) {
    const ScenePtr& scene = m_bench.planning.scene();
    if (!scene) return;
    const Theme& theme = m_bench.theme();
    const Viewport view = viewport();
    if (m_curve.size() != size() * devicePixelRatio() || m_curveSteps != view.steps.to) {
        m_curve = QPixmap(size() * devicePixelRatio());
        m_curve.setDevicePixelRatio(devicePixelRatio());
        m_curve.fill(theme.card);
        m_curveSteps = view.steps.to;
        QPainter painter(&m_curve);
        paintLiveBytes(painter, *scene, view.steps, rect(), theme);
    }
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_curve);
    if (m_camera.steps() == view.steps) return;

    constexpr double leastWidth = 5;
    const QRectF plot = toQRect(view.plot);
    QRectF frame(QPointF(view.xOf(m_camera.steps().from), plot.top()),
                 QPointF(view.xOf(m_camera.steps().to), plot.bottom()));
    const double widening = std::max(leastWidth - frame.width(), 0.0) / 2;
    frame.adjust(-widening, 0, widening, 0);
    const QColor veil = withAlpha(theme.card, 0.55);
    painter.fillRect(QRectF(plot.topLeft(), frame.bottomLeft()), veil);
    painter.fillRect(QRectF(frame.topRight(), plot.bottomRight()), veil);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme.text, 1.5));
    painter.drawRoundedRect(frame, 2, 2);
}

bool LiveStrip::event(QEvent* event) {
    const ScenePtr& scene = m_bench.planning.scene();
    if (event->type() != QEvent::ToolTip || !scene) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Problem& problem = scene->problem();
    const Step step = scene->fullestStep(viewport().stepsBetween(help->x(), help->x() + 1));
    const Op* op = opAt(problem.document, step);
    const QString text = shown("Step {}{}: {} live", groupDigits(step), op ? " (" + op->name + ")" : "",
                               formatBytesInFull(problem.live.at(step)));
    QToolTip::showText(help->globalPos(), plainTip(text), this);
    return true;
}

void LiveStrip::mousePressEvent(QMouseEvent* event) {
    const Span frame = m_camera.steps();
    const double step = viewport().stepAt(event->position().x());
    m_grip = step >= frame.from && step <= frame.to ? step - frame.from : frame.length() / 2;
    mouseMoveEvent(event);
}

void LiveStrip::mouseMoveEvent(QMouseEvent* event) {
    const double from = viewport().stepAt(event->position().x()) - m_grip;
    m_camera.show({from, from + m_camera.steps().length()}, m_camera.heights());
}

void LiveStrip::wheelEvent(QWheelEvent* event) {
    const Span frame = m_camera.steps();
    const double step = std::clamp(viewport().stepAt(event->position().x()), frame.from, frame.to);
    m_camera.zoom(std::pow(1.3, event->angleDelta().y() / 120.0), 1, step, 0);
}

}  // namespace stowage::ui
