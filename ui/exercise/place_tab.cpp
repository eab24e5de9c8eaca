#include "ui/exercise/place_tab.h"

#include "ui/look/context_menu.h"
#include "ui/look/strings.h"

#include <QKeyEvent>

namespace stowage::ui {

PlaceTab::PlaceTab(const TabContext& context) : ExerciseTab(u"Place"_s, context.bench) {
    bench().activities.push_back(&m_rivals);
    connect(&m_rivals, &PlanJob::summariesChanged, this, &PlaceTab::refresh);
}

TabParts PlaceTab::parts() {
    return {.showsTensors = false,
            .hint = u"Drag a box into the arena, or out again. With keys: ← → choose a box, ↑ ↓ move it."_s};
}

void PlaceTab::takeScene() {
    if (indexOf(m_current) >= scene()->problem().blocks.size()) m_current = {};
    Document unpinned = bench().session.document();
    for (const TensorId id : unpinned.tensors.ids()) unpinned.tensors.edit(id).pin.reset();
    m_rivals.setContext(bench().planJob.context());
    if (unpinned != m_rivals.document()) m_rivals.follow(unpinned);
}

Placing PlaceTab::placingIn(const QRectF& area, const Theme& theme) const {
    Placing placing(*scene(), bench().session.document(), area, theme);
    if (m_drag) placing.move(m_current, m_drag->offset);
    return placing;
}

void PlaceTab::paintPicture(QPainter& painter, const QRectF& area, const Theme& theme) const {
    placingIn(area, theme).paint(painter, painter.device() == this ? std::optional(m_current) : std::nullopt);
}

std::string PlaceTab::describeScore(Bytes total) const {
    const Bytes bound = scene()->problem().live.peak;
    std::string score = fmt::format(
        "Your arena is {}, {}.", formatBytes(total),
        total <= bound ? "which is the lower bound" : formatBytes(total - bound) + " above the lower bound");
    const PlannerSummary* best = nullptr;
    std::size_t beaten = 0;
    std::size_t rivals = 0;
    for (const PlannerSummary& summary : m_rivals.summaries()) {
        if (!summary.current || !summary.total || summary.faulty) continue;
        ++rivals;
        beaten += *summary.total > total ? 1 : 0;
        if (!best || *summary.total < *best->total) best = &summary;
    }
    if (!best) return score;
    return fmt::format("{} You beat {} of {}. {}", score, beaten, counted(rivals, "planner"),
                       *best->total < total
                           ? fmt::format("{} needs only {}.", best->planner->title, formatBytes(*best->total))
                           : "None does better.");
}

QString PlaceTab::describeProgress() const {
    const Placing now = placing();
    const auto nameOfBlock = [this](BlockId block) { return scene()->labelOf(scene()->problem().blocks[block].owner); };
    if (const auto collisions = now.collisions(); !collisions.empty())
        return uiText("{} and {} overlap: they are live at the same step, so they cannot share bytes.",
                      nameOfBlock(collisions.front().first), nameOfBlock(collisions.front().second));
    if (now.top() == 0)
        return u"Drag each box down into the arena. It goes to its own steps, and you choose how high it lies."_s;
    if (now.unplacedCount() > 0)
        return uiText("{} to go. So far the arena is {}.", now.unplacedCount(), formatBytes(now.top()));
    return uiText(describeScore(now.top()));
}

void PlaceTab::place(std::optional<Bytes> offset) {
    if (!scene()) return;
    const Problem& problem = scene()->problem();
    change(offset ? u"Place"_s : u"Take Out"_s, *problem.items[problem.blocks[m_current].owner].origin.tensor(),
           [&](Tensor& tensor) { tensor.pin = offset; });
}

void PlaceTab::moveToNextRest(int direction) {
    if (!scene()) return;
    const Placing now = placing();
    const std::vector<Bytes> rests = now.restingOffsets(m_current);
    const Bytes offset = now.offsetOf(m_current).value_or(-1);
    if (direction > 0) {
        if (const auto above = std::ranges::upper_bound(rests, offset); above != rests.end()) place(*above);
    } else {
        const auto notBelow = std::ranges::lower_bound(rests, offset);
        place(notBelow == rests.begin() ? std::nullopt : std::optional(*std::prev(notBelow)));
    }
}

void PlaceTab::mousePressEvent(QMouseEvent* event) {
    if (!scene() || event->button() != Qt::LeftButton) return;
    const Placing now = placing();
    const auto block = now.blockAt(event->position());
    if (!block) return;
    m_current = *block;
    const double height =
        static_cast<double>(scene()->problem().blocks[*block].size) * now.viewport().pixelsPerHeight();
    m_drag = {now.offsetOf(*block) ? now.rectOf(*block).bottom() - event->position().y() : height / 2,
              now.offsetOf(*block)};
    refresh();
}

void PlaceTab::mouseMoveEvent(QMouseEvent* event) {
    if (!m_drag || !scene()) return;
    const Placing now = placing();
    const double y = event->position().y();
    m_drag->offset =
        y < now.viewport().plot.top ? std::nullopt : std::optional(now.offsetNear(m_current, y + m_drag->grip));
    refresh();
}

void PlaceTab::mouseReleaseEvent(QMouseEvent* /*event*/) {
    if (const auto drag = std::exchange(m_drag, std::nullopt)) place(drag->offset);
}

void PlaceTab::keyPressEvent(QKeyEvent* event) {
    const std::size_t count = scene() ? scene()->problem().blocks.size() : 1;
    m_drag.reset();
    switch (event->key()) {
    case Qt::Key_Left: m_current = static_cast<BlockId>((indexOf(m_current) + count - 1) % count); break;
    case Qt::Key_Right: m_current = static_cast<BlockId>((indexOf(m_current) + 1) % count); break;
    case Qt::Key_Up: moveToNextRest(1); break;
    case Qt::Key_Down: moveToNextRest(-1); break;
    case Qt::Key_Delete: place(std::nullopt); break;
    default: QWidget::keyPressEvent(event);
    }
    refresh();
}

void PlaceTab::contextMenuEvent(QContextMenuEvent* event) {
    if (!scene() || m_drag) return;
    m_current = placing().blockAt(event->pos()).value_or(m_current);
    update();
    QMenu& menu = makeContextMenu(this);
    menu.addAction(u"Move &Up"_s, this, [this] { moveToNextRest(1); });
    menu.addAction(u"Move &Down"_s, this, [this] { moveToNextRest(-1); });
    menu.addAction(u"&Take Out"_s, this, [this] { place(std::nullopt); });
    showContextMenu(menu, event->globalPos());
}

}  // namespace stowage::ui
