#include "ui/exercise/derive_tab.h"

#include "ui/look/context_menu.h"
#include "ui/look/strings.h"

#include <QKeyEvent>

namespace stowage::ui {
namespace {

Lifetime stepsSpannedBy(std::pair<Step, Step> ends) {
    return {std::min(ends.first, ends.second), std::max(ends.first, ends.second)};
}

}  // namespace

TabParts DeriveTab::parts() {
    return {.showsTensors = false,
            .hint = u"Drag along a row. With keys: ↑ ↓ choose a row, ← → move its bar, and with Shift its end."_s};
}

void DeriveTab::takeScene() {
    m_graph = graphOf(scene());
    m_graph.marksPeak = false;
    if (m_current >= deriving().rows().size()) m_current = 0;
}

void DeriveTab::paintPicture(QPainter& painter, const QRectF& area, const Theme& theme) const {
    Deriving now(m_graph, bench().session.document(), area, theme);
    now.paint(painter, painter.device() == this ? std::optional(m_current) : std::nullopt);
    if (m_drag) painter.fillRect(now.rectOf(m_current, stepsSpannedBy(*m_drag)), withAlpha(theme.accent, 0.45));
}

QString DeriveTab::describeProgress() const {
    const Deriving now = deriving();
    const std::vector<Deriving::Row>& rows = now.rows();
    const auto isWrong = [&](const Deriving::Row& row) { return now.faultIn(row).has_value(); };
    const auto wrong = isWrong(rows[m_current]) ? rows.begin() + static_cast<std::ptrdiff_t>(m_current)
                                                : std::ranges::find_if(rows, isWrong);
    if (wrong != rows.end())
        return uiText("{} is not right yet: {}.", scene()->problem().graph.tensors[wrong->tensor].name,
                      *now.faultIn(*wrong));
    const auto left = std::ranges::count_if(rows, [](const Deriving::Row& row) { return !row.drawn; });
    if (left == std::ssize(rows)) return u"In each tensor's row, drag over the steps during which it must be kept."_s;
    return left > 0 ? uiText("Right so far, and {} to go.", left) : u"All the lifetimes are right."_s;
}

void DeriveTab::draw(std::optional<Lifetime> life) {
    if (!scene()) return;
    change(life ? u"Draw Lifetime"_s : u"Erase Lifetime"_s, deriving().rows()[m_current].tensor, [&](Tensor& tensor) {
        tensor.first = life ? std::optional(life->first) : std::nullopt;
        tensor.last = life ? std::optional(life->last) : std::nullopt;
    });
}

void DeriveTab::shift(Step first, Step last) {
    if (!scene()) return;
    const std::optional<Lifetime> drawn = deriving().rows()[m_current].drawn;
    const Lifetime life = drawn ? Lifetime{drawn->first + first, drawn->last + last} : Lifetime{0, 0};
    if (life.first >= 0 && life.first <= life.last && life.last < scene()->problem().steps) draw(life);
}

void DeriveTab::mousePressEvent(QMouseEvent* event) {
    const auto row =
        scene() && event->button() == Qt::LeftButton ? deriving().rowAt(event->position().y()) : std::nullopt;
    if (!row) return;
    m_current = *row;
    const Step step = deriving().stepAt(event->position().x());
    // A click on the row's name only chooses the row.
    if (event->position().x() >= deriving().rectOf(*row, {0, 0}).left()) m_drag = {step, step};
    refresh();
}

void DeriveTab::mouseMoveEvent(QMouseEvent* event) {
    if (m_drag && scene()) m_drag->second = deriving().stepAt(event->position().x());
    update();
}

void DeriveTab::mouseReleaseEvent(QMouseEvent* /*event*/) {
    if (const auto drag = std::exchange(m_drag, std::nullopt)) draw(stepsSpannedBy(*drag));
}

void DeriveTab::keyPressEvent(QKeyEvent* event) {
    const std::size_t count = scene() ? deriving().rows().size() : 1;
    const Step movesStart = event->modifiers().testFlag(Qt::ShiftModifier) ? 0 : 1;
    m_drag.reset();
    switch (event->key()) {
    case Qt::Key_Up: m_current = (m_current + count - 1) % count; break;
    case Qt::Key_Down: m_current = (m_current + 1) % count; break;
    case Qt::Key_Left: shift(-movesStart, -1); break;
    case Qt::Key_Right: shift(movesStart, 1); break;
    case Qt::Key_Delete: draw(std::nullopt); break;
    default: QWidget::keyPressEvent(event);
    }
    refresh();
}

void DeriveTab::contextMenuEvent(QContextMenuEvent* event) {
    if (!scene() || m_drag) return;
    const Deriving now = deriving();
    m_current = now.rowAt(event->pos().y()).value_or(m_current);
    update();
    const Step step = now.stepAt(event->pos().x());
    const Lifetime drawn = now.rows()[m_current].drawn.value_or(Lifetime{step, step});
    QMenu& menu = makeContextMenu(this);
    menu.addAction(uiText("&Start at Step {}", step), this,
                   [=, this] { draw(Lifetime{step, std::max(step, drawn.last)}); });
    menu.addAction(uiText("&End at Step {}", step), this,
                   [=, this] { draw(Lifetime{std::min(step, drawn.first), step}); });
    menu.addAction(u"E&rase"_s, this, [this] { draw(std::nullopt); });
    showContextMenu(menu, event->globalPos());
}

}  // namespace stowage::ui
