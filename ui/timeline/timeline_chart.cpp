#include "ui/timeline/timeline_chart.h"

#include "ui/look/strings.h"

#include <QHelpEvent>
#include <QToolTip>

#include <cmath>

namespace stowage::ui {

QString describeMoment(const Trace& trace, Step step) {
    QStringList parts{uiText("step {}", groupDigits(step))};
    if (const auto time = timeAt(trace, step)) parts << uiText(formatDuration(*time));
    if (const PhaseSpan* span = phaseAt(trace, step)) parts << uiText(phaseWords[span->phase]);
    return parts.join(u" · "_s);
}

TimelineChart::TimelineChart(Workbench& bench, Camera& camera) : m_bench(bench), m_camera(camera) {
    setAccessibleName(u"Timeline"_s);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumHeight(110);
    connect(&camera, &Camera::moved, this, &TimelineChart::layOutAgain);
    connect(&bench.appearance, &Appearance::changed, this, &TimelineChart::layOutAgain);
    connect(&bench.explanationJob, &ExplanationJob::reportChanged, this, qOverload<>(&QWidget::update));
    connect(&bench.explanationJob, &ExplanationJob::moved, this, qOverload<>(&QWidget::update));
}

void TimelineChart::setTimeline(std::shared_ptr<const SceneTimeline> timeline) {
    m_timeline = std::move(timeline);
    layOutAgain();
}

void TimelineChart::setInTime(bool inTime) {
    m_inTime = inTime;
    layOutAgain();
}

void TimelineChart::layOutAgain() {
    m_plot.reset();
    update();
}

TimelinePlot TimelineChart::plotIn(const QRectF& area) const {
    return {m_timeline, m_camera.steps(), m_inTime, area, m_bench.theme()};
}

const TimelinePlot& TimelineChart::plot() {
    if (!m_plot) m_plot = plotIn(rect());
    return *m_plot;
}

Step TimelineChart::markedStep() const {
    return m_bench.explanationJob.stepIn(m_timeline->scene->problem());
}

void TimelineChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (m_timeline) plot().paint(painter, markedStep(), m_bench.theme());
}

QString TimelineChart::tipAt(double x) {
    const StackedTimeline::Column& column = plot().columnAt(x);
    const Scene& scene = *m_timeline->scene;
    QStringList lines{describeMoment(*scene.problem().document.trace, column.step),
                      uiText("{} live", formatBytes(scene.problem().live.at(column.step)))};
    for (std::size_t series = column.bytes.size(); scene.colouring().showsLegend() && series-- > 0;) {
        if (column.bytes[series] > 0)
            lines << uiText("{}: {}", scene.colouring().legend[series].label, formatBytes(column.bytes[series]));
    }
    return plainTip(lines.join(u'\n'));
}

bool TimelineChart::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || !m_timeline) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QToolTip::showText(help->globalPos(), tipAt(help->pos().x()), this);
    return true;
}

void TimelineChart::mouseMoveEvent(QMouseEvent* event) {
    if (m_timeline && event->buttons().testFlag(Qt::LeftButton))
        m_bench.explanationJob.setStep(plot().columnAt(event->position().x()).step);
}

void TimelineChart::wheelEvent(QWheelEvent* event) {
    if (!m_timeline) return;
    constexpr double notch = 120;
    const double step = static_cast<double>(plot().columnAt(event->position().x()).step) + 0.5;
    m_camera.pan(-0.1 * event->angleDelta().x() / notch, 0);
    m_camera.zoom(std::pow(1.25, event->angleDelta().y() / notch), 1, step, 0);
}

void TimelineChart::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (m_timeline && (key == Qt::Key_Left || key == Qt::Key_Right)) {
        const Lifetime shown = plot().steps();
        const Step stride =
            event->modifiers().testFlag(Qt::ShiftModifier) ? 1 : std::max<Step>(shown.length() / 100, 1);
        m_bench.explanationJob.setStep(
            std::clamp(markedStep() + (key == Qt::Key_Left ? -stride : stride), shown.first, shown.last));
    } else if (key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
        m_camera.pan(key == Qt::Key_PageUp ? -0.8 : 0.8, 0);
    } else {
        QWidget::keyPressEvent(event);
    }
}

}  // namespace stowage::ui
