#include "ui/buddy/buddy_canvas.h"

#include "ui/look/strings.h"

#include <QMouseEvent>
#include <QToolTip>

#include <cmath>

namespace stowage::ui {

BuddyCanvas::BuddyCanvas(const Appearance& appearance) : m_appearance(appearance) {
    setAccessibleName(u"Buddy space"_s);
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    setMinimumSize(420, 170);
    m_event.setEasingCurve(QEasingCurve::InOutCubic);
    connect(&m_event, &QVariantAnimation::valueChanged, this, qOverload<>(&QWidget::update));
    connect(&m_event, &QVariantAnimation::finished, this, qOverload<>(&QWidget::update));
    connect(&m_camera, &Camera::moved, this, qOverload<>(&QWidget::update));
}

void BuddyCanvas::present(const std::shared_ptr<const BuddyRun>& run, std::size_t position, int milliseconds) {
    const bool forwards = run == m_run && position == m_state->position + 1;
    const bool backwards = run == m_run && position + 1 == m_state->position;
    m_undone = backwards ? m_state : nullptr;
    if (!m_run || run->config() != m_run->config()) {
        m_camera.setWorld({.steps = static_cast<double>(run->config().units())});
        m_camera.fit();
    }
    m_run = run;
    m_state = std::make_shared<const BuddyState>(*run, position);
    m_emphasis = {};
    if (const auto* moment = shot().moment(); moment && moment->length > 0) {
        const bool showsHalves =
            moment->kind == BuddyRun::Moment::Kind::Split || moment->kind == BuddyRun::Moment::Kind::Merge;
        lookAt(moment->address, showsHalves ? moment->length / 2 : moment->length);
    } else {
        fit();
    }
    m_event.stop();
    if ((forwards || backwards) && m_appearance.hasMotion()) {
        m_event.setStartValue(forwards ? 0.0 : 1.0);
        m_event.setEndValue(forwards ? 1.0 : 0.0);
        m_event.setDuration(milliseconds);
        m_event.start();
    }
    update();
}

// Moves only if the block and its buddy are folded away or out of view, and then to a block some levels above them.
void BuddyCanvas::lookAt(Units address, Units length) {
    const Span view = m_camera.steps();
    const Units pair = address & ~(2 * length - 1);
    const double width = addressesWithin(spaceArea(), m_appearance.theme()).width();
    if (length >= finestLength(view, width) && static_cast<double>(pair) >= view.from &&
        static_cast<double>(pair + 2 * length) <= view.to)
        return;
    const Units span = std::min(16 * length, m_run->config().units());
    m_camera.show({static_cast<double>(address & ~(span - 1)), static_cast<double>((address | (span - 1)) + 1)}, {});
}

QRectF BuddyCanvas::spaceArea() const {
    return QRectF(rect()).adjusted(
        0, 0, -std::clamp(width() / 5, m_appearance.theme().scaled(170), m_appearance.theme().scaled(280)), 0);
}

double BuddyCanvas::addressAt(double x) const {
    const PixelRect plot = addressesWithin(spaceArea(), m_appearance.theme());
    return std::lerp(m_camera.steps().from, m_camera.steps().to, (x - plot.left) / plot.width());
}

void BuddyCanvas::zoomBy(double factor) {
    const auto* moment = shot().moment();
    const Span view = m_camera.steps();
    m_camera.zoom(factor, 1, std::clamp(moment ? static_cast<double>(moment->address) : 0, view.from, view.to), 0);
}

void BuddyCanvas::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = m_appearance.theme();
    BuddyShot frame = shot();
    BuddyEmphasis emphasis = m_emphasis;
    if (m_event.state() == QAbstractAnimation::Running) {
        emphasis.progress = m_event.currentValue().toDouble();
        if (m_undone) frame.state = m_undone;
    }
    QPainter painter(this);
    const QRectF space = spaceArea();
    painter.fillRect(QRectF(space.right(), 4, 1, height() - 8), theme.border);
    m_cells = paintBuddySpace(painter, frame, space, theme, emphasis);
    const BuddyLayout lists = paintFreeLists(
        painter, frame, QRectF(space.topRight() + QPointF(4, 0), QRectF(rect()).bottomRight()), theme, emphasis);
    m_cells.cells.insert(m_cells.cells.end(), lists.cells.begin(), lists.cells.end());
}

QString BuddyCanvas::describe(const BuddyCell& cell) const {
    const BuddyConfig& config = m_run->config();
    const auto& [address, length, owner] = cell.block;
    const std::string block = fmt::format("{} at {} (offset {})", formatBytes(config.bytes(length)), address,
                                          formatBytesLosslessly(config.bytes(address)));
    if (owner) return shown("{}: {}", stowage::describe(m_run->script().requests[*owner]), block);
    if (cell.kind == BuddyCell::Kind::Folded)
        return shown("{}, {:.0f}% taken. Click to unfold.", block, 100 * cell.takenShare);
    const std::string buddy = length < config.units() ? fmt::format("; its buddy is at {}", address ^ length) : "";
    return shown("{}: {}{}", cell.kind == BuddyCell::Kind::Free ? "Free" : "Split", block, buddy);
}

bool BuddyCanvas::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const BuddyCell* cell = m_cells.cellAt(help->x(), help->y());
    QToolTip::showText(help->globalPos(), cell ? plainTip(describe(*cell)) : QString(), this);
    return true;
}

void BuddyCanvas::mousePressEvent(QMouseEvent* event) {
    m_press = event->position();
    m_grip = addressAt(event->position().x());
    m_panning = false;
}

void BuddyCanvas::mouseMoveEvent(QMouseEvent* event) {
    const QPointF position = event->position();
    m_panning = m_press && (m_panning || (position - *m_press).manhattanLength() >= 5);
    if (m_panning) m_camera.pan((m_grip - addressAt(position.x())) / m_camera.steps().length(), 0);
    const BuddyCell* cell = m_panning ? nullptr : m_cells.cellAt(position.x(), position.y());
    setCursor(cell && cell->kind != BuddyCell::Kind::Split ? Qt::PointingHandCursor : Qt::ArrowCursor);
    const auto hovered = cell ? std::optional(cell->block) : std::nullopt;
    if (std::exchange(m_emphasis.hovered, hovered) != hovered) update();
}

void BuddyCanvas::mouseReleaseEvent(QMouseEvent* event) {
    m_press.reset();
    if (m_panning || event->button() != Qt::LeftButton) return;
    const BuddyCell* cell = m_cells.cellAt(event->position().x(), event->position().y());
    m_emphasis.selected = cell ? std::optional(cell->block) : std::nullopt;
    update();
    if (!cell) return;
    const auto [address, length, owner] = cell->block;
    if (owner) {
        Q_EMIT allocationClicked(*owner, event->position().toPoint());
    } else if (cell->kind == BuddyCell::Kind::Folded) {
        m_camera.show({static_cast<double>(address), static_cast<double>(address + length)}, {});
    } else {
        lookAt(address, length);
    }
}

void BuddyCanvas::wheelEvent(QWheelEvent* event) {
    const Span view = m_camera.steps();
    m_camera.zoom(std::pow(1.5, event->angleDelta().y() / 120.0), 1,
                  std::clamp(addressAt(event->position().x()), view.from, view.to), 0);
}

void BuddyCanvas::leaveEvent(QEvent* /*event*/) {
    m_emphasis.hovered.reset();
    update();
}

}  // namespace stowage::ui
