#include "ui/canvas/live_strip.h"

#include "ui/canvas/axes_painter.h"
#include "ui/canvas/trace_painter.h"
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

// Paints each run of equally high columns as plain fills, since an antialiased jagged path would cost many frames.
template <class StepOf>
void paintCurve(QPainter& painter, const Profile& curve, const Viewport& view, const QColor& fill, const QColor& ink,
                StepOf stepOf) {
    const PixelRect& plot = view.plot;
    const auto rowAt = [&](int x) {
        const Step step =
            view.pixelsPerStep() >= 1 ? view.stepsBetween(x + 0.5, x + 0.5).first : stepOf(view.stepsBetween(x, x + 1));
        return static_cast<int>(std::lround(view.yOf(static_cast<double>(curve.at(step)))));
    };
    const auto right = static_cast<int>(plot.right);
    FlatFiller filler(painter);
    int start = static_cast<int>(plot.left);
    int row = rowAt(start);
    int previousRow = row;
    for (int x = start + 1; x <= right; ++x) {
        const int nextRow = x < right ? rowAt(x) : row;
        if (x < right && nextRow == row) continue;
        filler.fill({start, row, x - start, static_cast<int>(plot.bottom) - row}, fill.rgb());
        filler.fill({start, row - 1, x - start, 1}, ink.rgb());
        filler.fill({start, std::min(row, previousRow) - 1, 1, std::abs(row - previousRow) + 1}, ink.rgb());
        previousRow = std::exchange(row, nextRow);
        start = x;
    }
}

// Reserved memory seldom changes, so its levels can simply be scanned.
Step highestStepOf(const Profile& curve, Lifetime steps) {
    const auto levels =
        std::span(curve.levels).first(curve.levelAt(steps.last) + 1).subspan(curve.levelAt(steps.first));
    return std::ranges::max(levels, {}, &Profile::Level::value).from;
}

}  // namespace

void paintLiveBytes(QPainter& painter, const Scene& scene, Span steps, const QRectF& area, const Theme& theme) {
    const Profile& live = scene.problem().live;
    const Profile& reserved = scene.reserved();
    Viewport view = stripViewport(steps, area, theme);
    view.heights = {0, 1.12 * static_cast<double>(std::max<Bytes>({live.peak, reserved.peak, 1}))};
    const PixelRect& plot = view.plot;

    painter.setRenderHint(QPainter::Antialiasing, false);
    paintUnplannedSteps(painter, scene, view, theme);
    if (live.peak > 0) painter.fillRect(columnOf(live.peakStep, view), theme.peak);
    if (reserved.peak > 0)
        paintCurve(painter, reserved, view, colourOf({Swatch::Scale::Free}, theme), theme.muted,
                   [&](Lifetime each) { return highestStepOf(reserved, each); });
    paintCurve(painter, live, view, mixed(theme.card, theme.accent, 0.2), theme.accentText,
               [&](Lifetime each) { return scene.fullestStep(each); });
    if (reserved.peak > 0) painter.fillRect(columnOf(live.peakStep, view), withAlpha(theme.bad, 0.25));
    paintFailures(painter, scene, view, theme, false);

    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme.border);
    painter.setBrush(Qt::NoBrush);
    painter.drawRect(toQRect(plot).adjusted(-0.5, -0.5, 0.5, 0.5));
    painter.setFont(theme.smallFont);
    painter.setPen(theme.muted);
    QRectF label(area.left(), plot.top, plot.left - area.left() - 6, plot.height());
    if (reserved.peak > 0) {
        label.setHeight(label.height() / 2);
        drawFitted(painter, label, Qt::AlignRight, u"reserved"_s);
        label.translate(0, label.height());
        painter.setPen(theme.accentText);
    }
    drawFitted(painter, label, Qt::AlignRight, u"live bytes"_s);
}

LiveStrip::LiveStrip(Workbench& bench, Camera& camera) : m_bench(bench), m_camera(camera) {
    setAccessibleName(u"Live bytes"_s);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    connect(&camera, &Camera::moved, this, qOverload<>(&QWidget::update));
    connect(&bench.planJob, &PlanJob::sceneChanged, this, &LiveStrip::invalidate);
    connect(&bench.explanationJob, &ExplanationJob::moved, this, qOverload<>(&QWidget::update));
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
    const ScenePtr& scene = m_bench.planJob.scene();
    if (!scene) return;
    const Theme& theme = m_bench.theme();
    const Viewport view = viewport();
    if (m_curve.size() != size() * devicePixelRatio() || m_curveSteps != view.steps.to) {
        m_curve = QImage(size() * devicePixelRatio(), QImage::Format_RGB32);
        m_curve.setDevicePixelRatio(devicePixelRatio());
        m_curve.fill(theme.card);
        m_curveSteps = view.steps.to;
        QPainter painter(&m_curve);
        paintLiveBytes(painter, *scene, view.steps, rect(), theme);
    }
    QPainter painter(this);
    painter.drawImage(0, 0, m_curve);
    paintStepCursor(painter, *scene, m_bench.explanationJob.stepIn(scene->problem()), view, theme);
    if (m_rangeDrag) {
        const auto [left, right] = std::minmax(m_rangeDrag->from, m_rangeDrag->to);
        painter.fillRect(cutTo({left, view.plot.top, right, view.plot.bottom}, view.plot),
                         withAlpha(theme.accent, 0.3));
    }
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
    const ScenePtr& scene = m_bench.planJob.scene();
    if (event->type() != QEvent::ToolTip || !scene) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const Problem& problem = scene->problem();
    const Step step = scene->fullestStep(viewport().stepsBetween(help->x(), help->x() + 1));
    const Op* op = opAt(problem.graph, step);
    QString text = uiText("Step {}{}: {} live", groupDigits(step), op ? " (" + op->name + ")" : "",
                          formatBytesInFull(problem.live.at(step)));
    if (scene->reserved().peak > 0) text += uiText(", {} reserved", formatBytes(scene->reserved().at(step)));
    if (problem.capabilities.hasTrace) text += u"\nShift+drag to plan just a range of steps."_s;
    QToolTip::showText(help->globalPos(), plainTip(text), this);
    return true;
}

void LiveStrip::mousePressEvent(QMouseEvent* event) {
    if (event->modifiers().testFlag(Qt::ShiftModifier) && capabilitiesOf(m_bench.session.document()).hasTrace)
        m_rangeDrag = {event->position().x(), event->position().x()};
    const Span frame = m_camera.steps();
    const double step = viewport().stepAt(event->position().x());
    m_grip = step >= frame.from && step <= frame.to ? step - frame.from : frame.length() / 2;
    mouseMoveEvent(event);
}

void LiveStrip::mouseReleaseEvent(QMouseEvent* event) {
    const auto drag = std::exchange(m_rangeDrag, std::nullopt);
    if (!drag) return;
    update();
    const auto [left, right] = std::minmax({drag->from, event->position().x()});
    const Lifetime all{0, static_cast<Step>(m_camera.world().steps) - 1};
    const bool isClick = right - left < 3;
    const auto steps = isClick ? std::nullopt : std::optional(viewport().stepsBetween(left, right).within(all));
    std::ignore = m_bench.session.chooseSteps(steps);
}

void LiveStrip::mouseMoveEvent(QMouseEvent* event) {
    const double x = event->position().x();
    if (m_rangeDrag) {
        m_rangeDrag->to = x;
        update();
        return;
    }
    if (const ScenePtr& scene = m_bench.planJob.scene())
        m_bench.explanationJob.setStep(scene->fullestStep(viewport().stepsBetween(x, x + 1)));
    const double from = viewport().stepAt(x) - m_grip;
    m_camera.show({from, from + m_camera.steps().length()}, m_camera.heights());
}

void LiveStrip::wheelEvent(QWheelEvent* event) {
    const Span frame = m_camera.steps();
    const double step = std::clamp(viewport().stepAt(event->position().x()), frame.from, frame.to);
    m_camera.zoom(std::pow(1.3, event->angleDelta().y() / 120.0), 1, step, 0);
}

}  // namespace stowage::ui
