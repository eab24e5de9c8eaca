#include "ui/timeline/timeline_painter.h"

#include "ui/look/strings.h"

#include <bit>
#include <cmath>
#include <numeric>

namespace stowage::ui {
namespace {

// Returns the least of 1, 2, 5, 10, 20 and so on that is at least `least`.
double roundStrideFrom(double least) {
    const double decade = std::pow(10, std::floor(std::log10(std::max(least, 1.0))));
    for (const double factor : {1.0, 2.0, 5.0}) {
        if (factor * decade >= least) return factor * decade;
    }
    return 10 * decade;
}

Lifetime wholeStepsOf(Span steps, const Problem& problem) {
    const Lifetime planned = plannedSteps(problem);
    const Lifetime shown{static_cast<Step>(steps.from), std::max<Step>(static_cast<Step>(std::ceil(steps.to)) - 1, 0)};
    return shown.length() > 0 && shown.overlaps(planned)
               ? shown.within(planned)
               : Lifetime{planned.first, std::max(planned.first, planned.last)};
}

}  // namespace

SceneTimeline::SceneTimeline(ScenePtr shown)
    : scene(std::move(shown)),
      timeline(scene->problem(), scene->colouring().entries, scene->colouring().legend.size()) {}

TimelinePlot::TimelinePlot(std::shared_ptr<const SceneTimeline> source, Span steps, bool inTime, const QRectF& area,
                           const Theme& theme)
    : m_source(std::move(source)),
      m_axis(*m_source->scene->problem().document.trace, inTime),
      m_steps(wholeStepsOf(steps, m_source->scene->problem())) {
    const Problem& problem = m_source->scene->problem();
    const int above = theme.scaled(problem.capabilities.hasPhases ? 24 : 6);
    m_rect = area.adjusted(theme.scaled(70), above, -12, -theme.scaled(20)).toRect();
    m_rect.setSize(m_rect.size().expandedTo({1, 1}));
    if (const auto budget = liveBudgetOf(problem);
        budget && budget->room() > 0 && budget->room() / 2 < problem.live.peak)
        m_room = budget->room();
    m_topBytes = 1.08 * static_cast<double>(std::max<Bytes>(
                            {problem.live.peak, m_source->scene->reserved().peak, m_room.value_or(0), 1}));
    m_columns = m_source->timeline.sample(m_axis, m_steps, static_cast<std::size_t>(m_rect.width()));
}

double TimelinePlot::xOf(Step step) const {
    const double from = m_axis.positionOf(m_steps.first);
    const double length = std::max(m_axis.positionOf(m_steps.last + 1) - from, 1e-9);
    return m_rect.left() + m_rect.width() * std::clamp((m_axis.positionOf(step) - from) / length, 0.0, 1.0);
}

double TimelinePlot::yOf(Bytes bytes) const {
    return m_rect.bottom() - m_rect.height() * static_cast<double>(bytes) / m_topBytes;
}

const StackedTimeline::Column& TimelinePlot::columnAt(double x) const {
    return m_columns[static_cast<std::size_t>(std::clamp(x - m_rect.left(), 0.0, m_rect.width() - 1))];
}

void TimelinePlot::paint(QPainter& painter, Step marked, const Theme& theme) const {
    painter.setFont(theme.smallFont);
    paintAxes(painter, theme);
    paintAreas(painter, theme);
    paintPhases(painter, theme);
    paintMark(painter, marked, theme.text);
    paintLimits(painter, theme);
}

void TimelinePlot::paintAxes(QPainter& painter, const Theme& theme) const {
    const double line = QFontMetricsF(theme.smallFont).height();
    const auto byteStride = static_cast<Bytes>(
        std::bit_ceil(static_cast<std::uint64_t>(m_topBytes * std::min(2.4 * line / m_rect.height(), 0.5))));
    for (Bytes bytes = 0; static_cast<double>(bytes) < m_topBytes; bytes += byteStride) {
        drawRule(painter, m_rect.left(), m_rect.right(), yOf(bytes), theme.grid);
        painter.setPen(theme.muted);
        drawFitted(painter, {m_rect.left() - theme.scaled(70), yOf(bytes) - line / 2, theme.scaled(70) - 7.0, line},
                   Qt::AlignRight, uiText(formatBytes(bytes)));
    }
    const double from = m_axis.positionOf(m_steps.first);
    const double length = std::max(m_axis.positionOf(m_steps.last + 1) - from, 1e-9);
    const double room = theme.scaled(90);
    const double stride = roundStrideFrom(length * room / m_rect.width());
    for (int tick = 0; tick < m_rect.width() / room + 1; ++tick) {
        const double position = (std::ceil(from / stride) + tick) * stride;
        const double x = m_rect.left() + m_rect.width() * (position - from + (m_axis.isInTime() ? 0 : 0.5)) / length;
        if (x > m_rect.right() - room / 4) break;
        drawFitted(painter, {x - room / 2, m_rect.bottom() + 3, room, line}, Qt::AlignHCenter,
                   uiText(m_axis.isInTime() ? formatDuration(position) : groupDigits(std::llround(position))));
    }
}

// Each series is filled from the bottom to its top, and the lower ones are then filled over it.
void TimelinePlot::paintAreas(QPainter& painter, const Theme& theme) const {
    const Scene& scene = *m_source->scene;
    const auto fill = [&](const QColor& colour, const std::function<Bytes(const StackedTimeline::Column&)>& topOf) {
        for (std::size_t first = 0, end = 0; first < m_columns.size(); first = end) {
            const double top = std::round(yOf(topOf(m_columns[first])));
            for (end = first + 1; end < m_columns.size() && std::round(yOf(topOf(m_columns[end]))) == top;) ++end;
            if (top < m_rect.bottom())
                painter.fillRect(QRectF(m_rect.left() + static_cast<double>(first), top,
                                        static_cast<double>(end - first), m_rect.bottom() - top),
                                 colour);
        }
    };
    if (scene.reserved().peak > 0)
        fill(colourOf({Swatch::Scale::Free}, theme),
             [&](const StackedTimeline::Column& column) { return scene.reserved().at(column.step); });
    const std::vector<LegendEntry>& legend = scene.colouring().legend;
    for (std::size_t series = legend.size(); series-- > 0;) {
        fill(colourOf(legend[series].swatch, theme), [&](const StackedTimeline::Column& column) {
            const auto below = firstFew(column.bytes, series + 1);
            return std::accumulate(below.begin(), below.end(), Bytes{0});
        });
    }
}

void TimelinePlot::paintPhases(QPainter& painter, const Theme& theme) const {
    const double height = theme.scaled(18);
    for (const auto& [phase, steps] : m_source->scene->problem().document.trace->phases) {
        const QRectF band(xOf(steps.first), m_rect.top() - height - 4, xOf(steps.last + 1) - xOf(steps.first) - 1,
                          height);
        if (!steps.overlaps(m_steps) || band.width() < 1) continue;
        constexpr std::array strengths{0.12, 0.3, 0.0};
        painter.fillRect(band, mixed(theme.track, theme.accent, strengths[static_cast<std::size_t>(phase)]));
        const QString word = uiText(phaseWords[phase]);
        const QString label =
            painter.fontMetrics().horizontalAdvance(word) + 4 <= band.width() ? word : word.left(1).toUpper();
        painter.setPen(theme.text);
        if (band.width() > theme.scaled(10)) painter.drawText(band, Qt::AlignCenter, label);
    }
}

void TimelinePlot::paintMark(QPainter& painter, Step step, const QColor& colour) const {
    if (!m_steps.contains(step)) return;
    const double x = std::min(std::floor((xOf(step) + xOf(step + 1)) / 2), m_rect.right() - 1);
    painter.fillRect(QRectF(x, m_rect.top(), 1, m_rect.height()), colour);
}

void TimelinePlot::paintLimits(QPainter& painter, const Theme& theme) const {
    const auto tag = [&](QPointF topRight, const QString& text) {
        QRectF place({}, tagSize(painter, text));
        place.moveTopRight({std::max(topRight.x(), m_rect.left() + place.width()), topRight.y()});
        drawTag(painter, place, text, theme.bad, theme.card);
    };
    if (m_room) {
        drawRule(painter, m_rect.left(), m_rect.right(), yOf(*m_room), theme.bad);
        const bool isWhole = *m_room == liveBudgetOf(m_source->scene->problem())->capacity;
        tag({m_rect.left(), yOf(*m_room) + 2}, isWhole ? u"capacity"_s : u"room within the capacity"_s);
    }
    bool isLabelled = false;
    for (const DeviceFailure& failure : m_source->scene->failures()) {
        const Step step = failure.request->step;
        paintMark(painter, step, theme.bad);
        if (m_steps.contains(step) && !std::exchange(isLabelled, true))
            tag({xOf(step) - 3, m_rect.top()}, uiText("out of memory: {}", formatBytes(failure.request->size)));
    }
}

}  // namespace stowage::ui
