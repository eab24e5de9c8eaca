#include "ui/sweep/sweep_chart.h"

#include "core/explain/sweep_description.h"
#include "core/model/sizing.h"
#include "ui/document/size_edits.h"
#include "ui/look/value_edit.h"

#include <QKeyEvent>

namespace stowage::ui {
namespace {

QString describePoint(const SweepPoint& point, const DimensionSweep& sweep) {
    QStringList lines{uiText("{} = {}", sweep.dimension, groupDigits(point.value))};
    if (point.state != SweepPoint::State::Failed) {
        if (sweep.planner) lines << uiText("Arena {}", formatBytesInFull(point.arena));
        lines << uiText("Peak live {}", formatBytesInFull(point.peak));
    }
    if (point.fits() || point.exceeds()) lines << uiText(describeFit(point));
    if (const std::string warnings = describeWarnings(point); !warnings.empty()) lines << asSentence(uiText(warnings));
    return lines.join(u'\n');
}

}  // namespace

SweepChart::SweepChart(Workbench& bench, const SweepJob& job) : m_bench(bench), m_job(job) {
    setAccessibleName(u"Sweep"_s);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(240, 140);
    connect(&job, &SweepJob::changed, this, qOverload<>(&QWidget::update));
}

SweepPlot SweepChart::plot() const {
    return layOutSweep(*m_job.sweep(), rect(), m_bench.theme());
}

std::int64_t SweepChart::presentValue() const {
    const Document& document = m_bench.session.document();
    return dimensionValues(document, document.options).value_or(DimensionValues())[m_job.sweep()->dimension];
}

const SweepPoint* SweepChart::pointNear(std::optional<QPointF> position) const {
    if (!position || !m_job.sweep()) return nullptr;
    const SweepPlot view = plot();
    if (!view.rect.adjusted(0, 0, 0, 6).contains(*position)) return nullptr;
    return std::ranges::min(view.points, {},
                            [&](const SweepPoint* point) { return std::abs(view.xOf(point->value) - position->x()); });
}

void SweepChart::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = m_bench.theme();
    QPainter painter(this);
    if (!m_job.sweep()) {
        painter.setPen(theme.muted);
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, m_job.isBusy() ? u"Working…"_s : m_job.whyNone());
        return;
    }
    paintSweep(painter, plot(), presentValue(), theme);
    if (m_job.isBusy()) {
        painter.fillRect(rect(), withAlpha(theme.card, 0.45));
    } else if (const SweepPoint* point = pointNear(m_pointer)) {
        paintPointCard(painter, *point);
    }
}

// The card goes beside the point, on the side that a rising curve leaves free if there is room.
void SweepChart::paintPointCard(QPainter& painter, const SweepPoint& point) const {
    constexpr double gap = 14;
    constexpr double padding = 7;
    const Theme& theme = m_bench.theme();
    const SweepPlot view = plot();
    const QPointF place = view.placeOf(point);
    painter.setPen(QPen(theme.text, 1.5));
    painter.setBrush(Qt::NoBrush);
    painter.drawEllipse(place, 7, 7);

    const QString text = describePoint(point, *view.sweep);
    painter.setFont(theme.font);
    QRectF card = painter.boundingRect(QRectF(0, 0, theme.scaled(320), 0), Qt::TextWordWrap, text)
                      .adjusted(-padding, -padding, padding, padding);
    card.moveBottomRight(place - QPointF(gap, gap));
    if (card.left() < view.rect.left()) card.moveLeft(place.x() + gap);
    card.moveTop(std::max(card.top(), 1.0));
    painter.setPen(theme.disabled);
    painter.setBrush(theme.card);
    painter.drawRoundedRect(card, 5, 5);
    painter.setPen(theme.text);
    painter.drawText(card.adjusted(padding, padding, 1 - padding, 0), Qt::TextWordWrap, text);
}

void SweepChart::apply(const SweepPoint& point) {
    const auto sweep = m_job.sweep();  // The edit may replace it.
    const QPoint place = plot().placeOf(point).toPoint();
    if (const Status done = bindDimension(m_bench.session, sweep->dimension, std::to_string(point.value)); !done)
        showRefusalAt(this, place, done.error());
}

void SweepChart::mouseMoveEvent(QMouseEvent* event) {
    m_pointer = event->position();
    setCursor(pointNear(m_pointer) ? Qt::PointingHandCursor : Qt::ArrowCursor);
    update();
}

void SweepChart::mousePressEvent(QMouseEvent* event) {
    const SweepPoint* point = pointNear(event->position());
    if (point && event->button() == Qt::LeftButton) apply(*point);
}

void SweepChart::keyPressEvent(QKeyEvent* event) {
    if (!m_job.sweep() || (event->key() != Qt::Key_Left && event->key() != Qt::Key_Right)) {
        QWidget::keyPressEvent(event);
        return;
    }
    const auto points = plot().points;
    const auto [same, after] = std::ranges::equal_range(points, presentValue(), {}, &SweepPoint::value);
    if (event->key() == Qt::Key_Left && same != points.begin()) apply(**std::prev(same));
    if (event->key() == Qt::Key_Right && after != points.end()) apply(**after);
}

void SweepChart::leaveEvent(QEvent* /*event*/) {
    m_pointer.reset();
    update();
}

}  // namespace stowage::ui
