#include "ui/allocator/buddy/buddy_view.h"

#include "core/alloc/buddy/run.h"
#include "ui/look/strings.h"

#include <QMouseEvent>
#include <QToolTip>

#include <cmath>

namespace stowage::ui {
namespace {

std::vector<MetricStrip::Entry> buddyMeasuresOf(const BuddyConfig& config, const BuddyState& state) {
    auto entries = measuresOf(state.usage, uiText("{} · {}%", formatBytes(state.usage.free), state.percentFree));
    entries.insert(entries.begin(), {.caption = u"Space"_s, .value = uiText(formatBytes(state.usage.reserved))});
    if (config.trim)
        entries.push_back({.caption = u"Saved by trimming"_s, .value = uiText(formatBytes(state.savedByTrimming))});
    return entries;
}

RunPicture pictureOf(const BuddyFrame& frame) {
    const auto paint = [frame](QPainter& painter, const QRectF& area, const Theme& theme) {
        const QRectF space = area.adjusted(0, 0, -area.width() / 6, 0);
        paintBuddySpace(painter, frame, space, theme);
        paintFreeLists(painter, frame, {space.topRight(), area.bottomRight()}, theme);
    };
    return {buddyMeasuresOf(frame.run->config(), *frame.state), frame.run->describeStep(*frame.state), paint};
}

}  // namespace

BuddyView::BuddyView(const Appearance& appearance) : m_appearance(appearance) {
    setAccessibleName(u"Buddy space"_s);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(420, 170);
    m_animation.setEasingCurve(QEasingCurve::InOutCubic);
    connect(&m_animation, &QVariantAnimation::valueChanged, this, qOverload<>(&QWidget::update));
    connect(&m_animation, &QVariantAnimation::finished, this, qOverload<>(&QWidget::update));
    connect(&m_camera, &Camera::moved, this, qOverload<>(&QWidget::update));
}

RunPicture BuddyView::currentPicture() const {
    return pictureOf(frame());
}

RunPicture BuddyView::pictureAt(std::size_t position) const {
    const Span whole{0, static_cast<double>(m_run->config().units())};
    return pictureOf({m_run, std::make_shared<const BuddyState>(*m_run, position), whole});
}

void BuddyView::present(const std::vector<RunPtr>& runs, std::size_t position, int milliseconds) {
    const RunPtr& run = runs.front();
    const auto buddyRun = std::static_pointer_cast<const BuddyRun>(run);
    const bool forwards = run == m_run && position == m_state->position + 1;
    const bool backwards = run == m_run && position + 1 == m_state->position;
    m_undone = backwards ? m_state : nullptr;
    if (!m_run || buddyRun->config() != m_run->config()) {
        m_camera.setWorld({.steps = static_cast<double>(buddyRun->config().units())});
        m_camera.fit();
    }
    m_run = buddyRun;
    m_state = std::make_shared<const BuddyState>(*m_run, position);
    m_emphasis = {};
    if (const auto* moment = frame().moment(); moment && moment->length > 0) {
        const bool showsHalves = moment->kind == Moment::Kind::Split || moment->kind == Moment::Kind::Merge;
        lookAt(moment->address, showsHalves ? moment->length / 2 : moment->length);
    } else {
        fit();
    }
    m_animation.stop();
    if ((forwards || backwards) && m_appearance.hasMotion()) {
        m_animation.setStartValue(forwards ? 0.0 : 1.0);
        m_animation.setEndValue(forwards ? 1.0 : 0.0);
        m_animation.setDuration(milliseconds);
        m_animation.start();
    }
    update();
}

// Moves only if the block and its buddy are folded away or out of view, and then to a block some levels above them.
void BuddyView::lookAt(Units address, Units length) {
    const Span view = m_camera.steps();
    const Units pair = address & ~(2 * length - 1);
    const double width = addressesWithin(spaceArea(), m_appearance.theme()).width();
    if (length >= finestLength(view, width) && static_cast<double>(pair) >= view.from &&
        static_cast<double>(pair + 2 * length) <= view.to)
        return;
    const Units span = std::min(16 * length, m_run->config().units());
    m_camera.show({static_cast<double>(address & ~(span - 1)), static_cast<double>((address | (span - 1)) + 1)}, {});
}

QRectF BuddyView::spaceArea() const {
    return QRectF(rect()).adjusted(
        0, 0, -std::clamp(width() / 5, m_appearance.theme().scaled(170), m_appearance.theme().scaled(280)), 0);
}

double BuddyView::addressAt(double x) const {
    const PixelRect plot = addressesWithin(spaceArea(), m_appearance.theme());
    return std::lerp(m_camera.steps().from, m_camera.steps().to, (x - plot.left) / plot.width());
}

void BuddyView::zoomBy(double factor) {
    const auto* moment = frame().moment();
    const Span view = m_camera.steps();
    m_camera.zoom(factor, 1, std::clamp(moment ? static_cast<double>(moment->address) : 0, view.from, view.to), 0);
}

void BuddyView::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = m_appearance.theme();
    BuddyFrame painted = frame();
    BuddyEmphasis emphasis = m_emphasis;
    if (m_animation.state() == QAbstractAnimation::Running) {
        emphasis.progress = m_animation.currentValue().toDouble();
        if (m_undone) painted.state = m_undone;
    }
    QPainter painter(this);
    const QRectF space = spaceArea();
    painter.fillRect(QRectF(space.right(), 4, 1, height() - 8), theme.border);
    m_cells = paintBuddySpace(painter, painted, space, theme, emphasis);
    const BuddyLayout lists = paintFreeLists(
        painter, painted, QRectF(space.topRight() + QPointF(4, 0), QRectF(rect()).bottomRight()), theme, emphasis);
    m_cells.cells.insert(m_cells.cells.end(), lists.cells.begin(), lists.cells.end());
}

QString BuddyView::describe(const BuddyCell& cell) const {
    const BuddyConfig& config = m_run->config();
    const auto& [address, length, owner, segment] = cell.block;
    const std::string block = fmt::format("{} at {} (offset {})", formatBytes(config.bytes(length)), address,
                                          formatBytesLosslessly(config.bytes(address)));
    if (owner) return uiText("{}: {}", stowage::describe(m_run->script().requests[*owner]), block);
    if (cell.kind == BuddyCell::Kind::Folded)
        return uiText("{}, {:.0f}% taken. Click to unfold.", block, 100 * cell.takenFraction);
    const std::string buddy = length < config.units() ? fmt::format("; its buddy is at {}", address ^ length) : "";
    return uiText("{}: {}{}", cell.kind == BuddyCell::Kind::Free ? "Free" : "Split", block, buddy);
}

std::optional<std::size_t> BuddyView::allocationAt(QPointF position) const {
    const auto* cell = m_cells.cellAt(position.x(), position.y());
    return cell ? cell->block.owner : std::nullopt;
}

bool BuddyView::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const BuddyCell* cell = m_cells.cellAt(help->x(), help->y());
    QToolTip::showText(help->globalPos(), cell ? plainTip(describe(*cell)) : QString(), this);
    return true;
}

void BuddyView::mousePressEvent(QMouseEvent* event) {
    m_press = event->position();
    m_pressedAddress = addressAt(event->position().x());
    m_panning = false;
}

void BuddyView::mouseMoveEvent(QMouseEvent* event) {
    const QPointF position = event->position();
    m_panning = m_press && (m_panning || (position - *m_press).manhattanLength() >= 5);
    if (m_panning) m_camera.pan((m_pressedAddress - addressAt(position.x())) / m_camera.steps().length(), 0);
    const BuddyCell* cell = m_panning ? nullptr : m_cells.cellAt(position.x(), position.y());
    setCursor(cell && cell->kind != BuddyCell::Kind::Split ? Qt::PointingHandCursor : Qt::ArrowCursor);
    const auto hovered = cell ? std::optional(cell->block) : std::nullopt;
    if (std::exchange(m_emphasis.hovered, hovered) != hovered) update();
}

void BuddyView::mouseReleaseEvent(QMouseEvent* event) {
    m_press.reset();
    if (m_panning || event->button() != Qt::LeftButton) return;
    const BuddyCell* cell = m_cells.cellAt(event->position().x(), event->position().y());
    m_emphasis.selected = cell ? std::optional(cell->block) : std::nullopt;
    update();
    if (!cell) return;
    const auto [address, length, owner, segment] = cell->block;
    if (owner) {
        Q_EMIT allocationClicked(*owner, event->position().toPoint());
    } else if (cell->kind == BuddyCell::Kind::Folded) {
        m_camera.show({static_cast<double>(address), static_cast<double>(address + length)}, {});
    } else {
        lookAt(address, length);
        if (cell->kind == BuddyCell::Kind::Free) Q_EMIT freeBlockClicked({address, length});
    }
}

void BuddyView::wheelEvent(QWheelEvent* event) {
    const Span view = m_camera.steps();
    m_camera.zoom(std::pow(1.5, event->angleDelta().y() / 120.0), 1,
                  std::clamp(addressAt(event->position().x()), view.from, view.to), 0);
}

void BuddyView::leaveEvent(QEvent* /*event*/) {
    m_emphasis.hovered.reset();
    update();
}

}  // namespace stowage::ui
