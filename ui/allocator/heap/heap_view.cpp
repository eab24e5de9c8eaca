#include "ui/allocator/heap/heap_view.h"

#include "ui/look/strings.h"

#include <QMouseEvent>
#include <QToolTip>

#include <cmath>

namespace stowage::ui {
namespace {

constexpr double partsOfStrip = 0x1p32;

RunPicture pictureOfOne(const HeapLane& lane) {
    const SpaceUsage& usage = lane.state->usage;
    const AllocatorConfig& config = lane.run->script().config;
    const std::optional<Bytes> capacity = capacityOf(config);
    auto measures = measuresOf(usage, uiText(formatBytes(usage.free)));
    const bool grows = config.type->takes(AllocatorSetting::Conf) || config.type->takes(AllocatorSetting::AllowGrowth);
    const std::string limit = grows && capacity ? " of " + formatBytes(*capacity) : "";
    measures.insert(measures.begin(), {.caption = grows ? u"Reserved"_s : u"Space"_s,
                                       .value = uiText(formatBytes(usage.reserved) + limit)});
    return {measures, lane.run->describeStep(*lane.state)};
}

RunPicture pictureOfSeveral(const HeapFrame& frame) {
    RunPicture picture;
    std::vector<std::string> failing;
    for (const HeapLane& lane : frame.lanes) {
        const std::size_t failures = lane.run->failures().size();
        const std::optional<Bytes> capacity = capacityOf(lane.run->script().config);
        picture.measures.push_back(
            {.caption = uiText(titleOf(lane.run->script().config)),
             .value = failures > 0
                          ? uiText("fails {}", counted(failures, "request"))
                          : uiText("serves all in {}", formatBytes(capacity.value_or(lane.run->peakReserved()))),
             .help = u"This is the result of the whole script."_s,
             .tone = failures > 0 ? MetricStrip::Tone::Bad : MetricStrip::Tone::Good});
        if (lane.moment() && lane.moment()->kind == Moment::Kind::Full)
            failing.push_back(titleOf(lane.run->script().config));
    }
    const Moment* moment = frame.lanes.front().moment();
    std::string& sentence = picture.description.sentence;
    if (!moment) {
        sentence = "The allocators serve the same requests, one request at each step.";
        return picture;
    }
    sentence = fmt::format("Request {}: {}.", moment->request + 1,
                           printable(describe(frame.lanes.front().run->script().requests[moment->request])));
    if (frame.firstDifference == moment->request) sentence += " Here the allocators first choose differently.";
    if (!failing.empty()) sentence += fmt::format(" It fails with {}.", listed(failing));
    picture.description.arithmetic = frame.firstDifference
                                         ? fmt::format("They first differ at request {}.", *frame.firstDifference + 1)
                                         : "They agree on every request.";
    return picture;
}

RunPicture pictureOf(const HeapFrame& frame) {
    RunPicture picture = frame.lanes.size() == 1 ? pictureOfOne(frame.lanes.front()) : pictureOfSeveral(frame);
    picture.paint = [frame](QPainter& painter, const QRectF& area, const Theme& theme) {
        paintHeaps(painter, frame, area, theme);
    };
    return picture;
}

}  // namespace

HeapView::HeapView(const Appearance& appearance) : m_appearance(appearance) {
    setAccessibleName(u"Heap"_s);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(420, 150);
    m_camera.setWorld({.steps = partsOfStrip});
    m_animation.setStartValue(0.0);
    m_animation.setEndValue(1.0);
    connect(&m_animation, &QVariantAnimation::valueChanged, this, qOverload<>(&QWidget::update));
    connect(&m_camera, &Camera::moved, this, [this] {
        m_frame.view = {m_camera.steps().from / partsOfStrip, m_camera.steps().to / partsOfStrip};
        update();
    });
}

HeapFrame HeapView::frameAt(std::size_t position) const {
    HeapFrame frame{.firstDifference = m_firstDifference, .showsChart = m_showsChart};
    const Moment* moment = m_runs.front()->momentBefore(position);
    for (const RunPtr& run : m_runs) {
        HeapLane& lane = frame.lanes.emplace_back(run);
        const bool showsWholeRequest = m_runs.size() > 1 && moment;
        lane.state = std::make_shared<const HeapState>(
            run->stateAt(showsWholeRequest ? run->outcomes()[moment->request].end : position));
        lane.index = std::make_shared<const FreeIndex>(run->freeIndexOf(*lane.state));
        if (m_runs.size() > 1)
            lane.sentence =
                uiText(run->describeStep(run->stateAt(moment ? decidingPosition(*run, moment->request) : 0)).sentence);
    }
    return frame;
}

void HeapView::present(const std::vector<RunPtr>& runs, std::size_t position, int milliseconds) {
    const bool forwards = runs == m_runs && position > m_frame.lanes.front().state->position;
    if (m_runs.empty() || capacityOf(runs.front()->script().config) != capacityOf(m_runs.front()->script().config))
        fit();
    if (runs != m_runs) m_firstDifference = runs.size() > 1 ? firstDifference(runs) : std::nullopt;
    m_runs = runs;
    const Span view = m_frame.view;
    m_frame = frameAt(position);
    m_frame.view = view;
    m_emphasis = {};
    m_drawing = {};
    m_animation.stop();
    m_animation.setDuration(milliseconds);
    if (forwards && m_appearance.hasMotion()) m_animation.start();
    update();
}

RunPicture HeapView::currentPicture() const {
    return pictureOf(m_frame);
}

RunPicture HeapView::pictureAt(std::size_t position) const {
    return pictureOf(frameAt(position));
}

// Zooms about the block of the moment, if that is in view.
void HeapView::zoomBy(double factor) {
    double anchor = (m_frame.view.from + m_frame.view.to) / 2;
    const Moment* moment = m_frame.lanes.front().moment();
    for (const HeapStrip& strip : m_drawing.strips) {
        const auto point =
            moment && moment->length > 0 ? strip.pointAt(moment->segment, moment->address) : std::nullopt;
        if (!point) continue;
        anchor = strip.fractionAt(point->left, point->top + 1);
        break;
    }
    m_camera.zoom(factor, 1, anchor * partsOfStrip, 0);
}

void HeapView::paintEvent(QPaintEvent* /*event*/) {
    if (m_frame.lanes.empty()) return;
    m_emphasis.progress =
        m_animation.state() == QAbstractAnimation::Running ? m_animation.currentValue().toDouble() : 1;
    QPainter painter(this);
    m_drawing = paintHeaps(painter, m_frame, rect(), m_appearance.theme(), m_emphasis);
}

const HeapCell* HeapView::cellAt(QPointF position) const {
    const auto cell = std::ranges::find_if(m_drawing.cells,
                                           [&](const HeapCell& each) { return toQRect(each.rect).contains(position); });
    return cell == m_drawing.cells.end() ? nullptr : &*cell;
}

const HeapStrip* HeapView::stripNear(QPointF position) const {
    const auto distance = [&](const HeapStrip& strip) {
        return std::max(strip.area().top - position.y(), position.y() - strip.area().bottom);
    };
    return m_drawing.strips.empty() ? nullptr : &*std::ranges::min_element(m_drawing.strips, {}, distance);
}

QString HeapView::describe(const HeapCell& cell) const {
    const ScriptRun& run = *m_runs[cell.lane];
    const auto& [address, length, owner, segment] = cell.block;
    const std::string what = owner ? stowage::describe(run.script().requests[*owner]) : "Free";
    const std::string where = run.segmentCount() > 1 ? fmt::format(" in segment {}", segment) : "";
    return uiText("{}: a block of {} at {}{}", what, formatBytesLosslessly(run.sizeOf(length)),
                  formatBytesLosslessly(run.offsetOf(address)), where);
}

std::optional<std::size_t> HeapView::allocationAt(QPointF position) const {
    const auto* cell = cellAt(position);
    return cell ? cell->block.owner : std::nullopt;
}

bool HeapView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const HeapCell* cell = cellAt(help->pos());
    QToolTip::showText(help->globalPos(), cell ? plainTip(describe(*cell)) : QString(), this);
    return true;
}

bool HeapView::chooseInChart(QPointF position) {
    const std::size_t requests = m_runs.front()->outcomes().size();
    if (!m_drawing.chart || !toQRect(*m_drawing.chart).contains(position) || requests == 0) return false;
    const double fraction = (position.x() - m_drawing.chart->left) / m_drawing.chart->width();
    Q_EMIT requestChosen(std::min(static_cast<std::size_t>(fraction * static_cast<double>(requests)), requests - 1));
    return true;
}

void HeapView::mousePressEvent(QMouseEvent* event) {
    m_panning = false;
    if (!chooseInChart(event->position())) m_press = event->position();
}

void HeapView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF position = event->position();
    m_panning = m_press && (m_panning || (position - *m_press).manhattanLength() >= 5);
    if (const HeapStrip* strip = stripNear(position); strip && m_panning) {
        const double distance = strip->fractionAt(m_press->x(), 0) - strip->fractionAt(position.x(), 0);
        m_camera.pan(distance / m_frame.view.length(), 0);
        m_press = position;
    }
    const HeapCell* cell = m_panning ? nullptr : cellAt(position);
    setCursor(cell && cell->block.owner ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (cell || m_emphasis.hovered) update();
    m_emphasis.hovered = cell ? std::optional(*cell) : std::nullopt;
}

void HeapView::mouseReleaseEvent(QMouseEvent* event) {
    if (!std::exchange(m_press, std::nullopt) || m_panning || event->button() != Qt::LeftButton) return;
    const HeapCell* cell = cellAt(event->position());
    if (!cell) return;
    const HeapBlock block = cell->block;  // A receiver may repaint.
    block.owner ? Q_EMIT allocationClicked(*block.owner, event->position().toPoint()) : Q_EMIT freeBlockClicked(block);
}

void HeapView::wheelEvent(QWheelEvent* event) {
    const QPointF position = event->position();
    if (const HeapStrip* strip = stripNear(position))
        m_camera.zoom(std::pow(1.5, event->angleDelta().y() / 120.0), 1,
                      strip->fractionAt(position.x(), position.y()) * partsOfStrip, 0);
}

void HeapView::leaveEvent(QEvent* /*event*/) {
    m_emphasis.hovered.reset();
    update();
}

}  // namespace stowage::ui
