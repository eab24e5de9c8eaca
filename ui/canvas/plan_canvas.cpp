#include "ui/canvas/plan_canvas.h"

#include "core/model/nesting.h"
#include "ui/canvas/axes_painter.h"
#include "ui/canvas/plan_painter.h"
#include "ui/canvas/tail_painter.h"
#include "ui/canvas/trace_painter.h"
#include "ui/look/value_edit.h"
#include "ui/scene/properties.h"

#include <limits>

namespace stowage::ui {

PlanCanvas::PlanCanvas(Workbench& bench, Camera& camera, Selection& selection, Use use)
    : Canvas(u"Plan"_s, bench, camera, selection), m_use(use) {
    connect(&selection, &Selection::changed, this, &PlanCanvas::refreshSelection);
    connect(&bench.planJob, &PlanJob::sceneChanged, this, qOverload<>(&QWidget::update));
    connect(&bench.explanationJob, &ExplanationJob::moved, this, qOverload<>(&QWidget::update));
    connect(&m_motion, &Motion::valueChanged, this, &PlanCanvas::invalidate);
    connect(&m_motion, &Motion::finished, this, &PlanCanvas::invalidate);
}

void PlanCanvas::setScene(ScenePtr scene) {
    if (scene == m_scene) return;
    constexpr int slide = 320;
    constexpr int slideWhileDragging = 110;
    if (scene && m_scene && isVisible() && bench().appearance.hasMotion()) {
        m_motion.begin(*m_scene, m_lastPainted.value_or(viewport()), displacement(), *scene,
                       gesture() ? slideWhileDragging : slide);
    } else {
        m_motion.stop();
    }
    m_scene = std::move(scene);
    m_paintOptions = {};
    m_hovered.reset();
    m_lastPainted.reset();
    // A press outlives a better plan of the same tensors, and a gesture outlives the plans that it causes.
    const auto tensorsIn = [](const Scene& each) { return each.problem().graph.tensors.size(); };
    if (press() && (!m_scene || (!gesture() && tensorsIn(*m_scene) != tensorsIn(*press()->scene)))) endGesture();
    refreshSelection();
    invalidate();
}

Viewport PlanCanvas::viewport() const {
    return camera().viewportIn(plotWithin(rect(), bench().theme(), m_scene && m_scene->problem().capabilities.hasOps));
}

void PlanCanvas::setPaintOptions(PaintOptions options) {
    m_paintOptions = std::move(options);
    invalidate();
}

Displacement PlanCanvas::displacement() const {
    const auto held = gesture() ? gesture()->held() : std::nullopt;
    return [this, held](ItemId item, const PixelRect& planned) -> std::optional<PixelRect> {
        if (held && m_scene->problem().items[item].origin == *held) return std::nullopt;
        const PixelRect rect = m_motion.rectOf(item, planned);
        return m_paintOptions.displace ? m_paintOptions.displace(item, rect) : rect;
    };
}

std::optional<ItemId> PlanCanvas::currentItem() const {
    const auto current = selection().current();
    return current && m_scene ? findItem(m_scene->problem(), *current) : std::nullopt;
}

void PlanCanvas::showRefusal(const Error& error) {
    const Viewport view = viewport();
    const QRectF box = currentItem() ? cutTo(view.rectOf(m_scene->boxOf(*currentItem())), view.plot) : QRectF();
    showRefusalAt(this, (box.isNull() ? toQRect(view.plot) : box).center().toPoint(), error);
}

void PlanCanvas::setPlaceholder(const QString& text) {
    m_placeholder = text;
    update();
}

std::optional<ItemId> PlanCanvas::itemUnder(QPointF position) const {
    const Viewport view = viewport();
    if (!m_scene || !toQRect(view.plot).adjusted(-3, -3, 3, 3).contains(position)) return std::nullopt;
    // The handles of the selected box stick out over its neighbours.
    const auto current = m_use == Use::Editing && m_selected.size() == 1 ? currentItem() : std::nullopt;
    const PixelRect box = current ? view.rectOf(m_scene->boxOf(*current)) : PixelRect();
    const bool isNear = current && toQRect(box).adjusted(-4, -2, 4, 0).contains(position);
    const bool onHandle = isNear && gripAt(box, position) != Grip::Body;
    const auto item = onHandle ? current : itemAt(*m_scene, view, position.x(), position.y());
    return item && displacement()(*item, {}) ? item : std::nullopt;
}

// The user does not mean to drag a tiny box, unless it has been selected.
bool PlanCanvas::canGrip(const Scene& scene, ItemId item) const {
    constexpr double leastSide = 5;
    const PixelRect rect = viewport().rectOf(scene.boxOf(item));
    const bool distinct =
        std::min(rect.width(), rect.height()) >= leastSide || selection().contains(scene.problem().items[item].origin);
    return m_use == Use::Editing && distinct;
}

std::optional<OpId> PlanCanvas::opLabelAt(QPointF position) const {
    const Viewport view = viewport();
    if (m_use != Use::Editing || !m_scene || position.y() <= view.plot.bottom + 3 || position.x() < view.plot.left)
        return std::nullopt;
    const Step step = view.stepsBetween(position.x(), position.x()).first;
    const Problem& problem = m_scene->problem();
    if (!opAt(problem.graph, step) || !problem.capabilities.hasDataFlow) return std::nullopt;
    return static_cast<OpId>(step);
}

std::unique_ptr<Gesture> PlanCanvas::gestureFor(const Press& press) {
    if (const auto op = opLabelAt(press.position)) return makeMoveOpGesture(press, bench(), *op);
    if (press.modifiers.testFlag(Qt::ShiftModifier)) return makeLassoGesture(press, selection(), bench().theme());
    const bool draws = m_use == Use::Editing && press.modifiers.testFlag(Qt::ControlModifier);
    const bool edits = press.item ? canGrip(*press.scene, *press.item) : draws;
    return edits ? makeEditGesture(press, bench()) : nullptr;
}

void PlanCanvas::refreshSelection() {
    m_selected = m_scene ? selection().itemsIn(m_scene->problem()) : std::vector<ItemId>();
    m_concurrent = m_selected.size() == 1 ? m_scene->possiblyLiveWith(m_selected.front()) : std::vector<ItemId>();
    update();
}

void PlanCanvas::paintPicture(QPainter& painter) {
    m_lastPainted = viewport();
    const bool displaced = isHoldingBox() || isMoving() || m_paintOptions.displace;
    paintPlan(painter, *m_scene, *m_lastPainted, bench().theme(),
              {displaced ? displacement() : Displacement(), m_paintOptions.isFaded, m_paintOptions.arenaSoFar});
}

void PlanCanvas::paintEvent(QPaintEvent* /*event*/) {
    const Theme& theme = bench().theme();
    QPainter painter(this);
    if (!m_scene) {
        painter.fillRect(rect(), theme.card);
        painter.setPen(theme.muted);
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, m_placeholder);
        return;
    }
    painter.drawImage(0, 0, picture());
    painter.setRenderHint(QPainter::Antialiasing);
    const Viewport view = viewport();
    if (bench().planJob.isLagging()) painter.fillRect(rect(), withAlpha(theme.card, 0.45));
    if (m_paintOptions.overlay) m_paintOptions.overlay(painter, view, theme);
    if (m_use == Use::Editing)
        paintStepCursor(painter, *m_scene, bench().explanationJob.stepIn(m_scene->problem()), view, theme);
    const Displacement displace = displacement();
    const auto shownRect = [&](std::optional<ItemId> item) {
        return item ? displace(*item, view.rectOf(m_scene->boxOf(*item))) : std::nullopt;
    };
    if (const auto box = shownRect(m_hovered)) paintOutline(painter, *box, view, QPen(withAlpha(theme.text, 0.6), 1.5));
    for (const ItemId item : m_concurrent) {
        const auto box = shownRect(item);
        if (box && box->width() >= 2) paintOutline(painter, *box, view, QPen(theme.bad, 1.5, Qt::DashLine));
    }
    paintSelection(painter, *m_scene, view, theme, m_selected, currentItem(), displace);
    if (const auto box = shownRect(currentItem()); box && m_use == Use::Editing) paintHandles(painter, *box, view.plot);
    if (gesture()) gesture()->paint(painter);
}

void PlanCanvas::paintHandles(QPainter& painter, const PixelRect& box, const PixelRect& plot) const {
    const QRectF visible = cutTo(box, plot);
    if (visible.width() < 16 || visible.height() < 8) return;
    const double height = std::min(visible.height() - 2, 20.0);
    painter.setPen(QPen(bench().theme().text, 1.2));
    painter.setBrush(bench().theme().card);
    for (const double x : {box.left, box.right}) {
        if (x >= plot.left - 1 && x <= plot.right + 1)
            painter.drawRoundedRect(QRectF(x - 3, visible.center().y() - height / 2, 6, height), 3, 3);
    }
    if (box.top >= plot.top && visible.width() >= 40)
        painter.drawRoundedRect(QRectF(visible.center().x() - 9, box.top - 2.5, 18, 5), 2.5, 2.5);
}

QString PlanCanvas::tipAt(QPointF position) const {
    if (const TailBand* band = tailBandAt(*m_scene, viewport(), position))
        return plainTip(uiText("{} of {}. {}", formatBytesInFull(band->size), band->title(), meaningOf(*band)));
    const auto item = itemUnder(position);
    if (!item) return {};
    const Theme& theme = bench().theme();
    const QFontMetrics metrics(theme.font);
    const auto cell = [&](std::string_view text) {
        return metrics.elidedText(uiText(text), Qt::ElideMiddle, theme.scaled(420)).toHtmlEscaped();
    };
    const QString name = cell(nameOf(m_scene->problem(), *item));
    QString html = u"<p style='white-space:pre;margin-bottom:4px'><b>%1</b></p><table>"_s.arg(name);
    for (const Property& property : propertiesOf(*m_scene, *item)) {
        const QColor ink = property.kind == Property::Kind::Warning ? theme.bad : theme.text;
        html += u"<tr><td style='white-space:pre;color:%1'>%2  </td><td style='white-space:pre;color:%3'>%4</td></tr>"_s
                    .arg(theme.muted.name(), cell(property.label), ink.name(), cell(property.text));
    }
    return html + u"</table>"_s;
}

void PlanCanvas::hover(std::optional<QPointF> position) {
    const auto item = position ? itemUnder(*position) : std::nullopt;
    if (m_hovered != item) update();
    m_hovered = item;
    if (!position) return;
    if (opLabelAt(*position)) {
        setCursor(Qt::OpenHandCursor);
    } else if (item && canGrip(*m_scene, *item)) {
        setCursor(cursorFor(gripAt(viewport().rectOf(m_scene->boxOf(*item)), *position)));
    } else {
        unsetCursor();
    }
}

void PlanCanvas::click(const Press& press) {
    const bool extend = press.modifiers.testAnyFlags(Qt::ControlModifier | Qt::ShiftModifier);
    if (!press.item) {
        if (!extend) selection().clear();
        const double x = press.position.x();
        if (!extend && m_use == Use::Editing && x >= press.viewport.plot.left)
            bench().explanationJob.setStep(press.viewport.stepsBetween(x, x).first);
    } else if (const Origin origin = press.scene->problem().items[*press.item].origin; extend) {
        selection().toggle(origin);
    } else {
        selection().set({origin});
        if (press.isDoubleClick) Q_EMIT editRequested(Field::Size);
    }
}

// A long run needs far more zoom in steps than in offsets. So, unless the user zooms the heights only, they stop
// growing once a typical box is large.
double PlanCanvas::mostHeightZoom(bool heightsOnly) const {
    const double comfortable = 3 * static_cast<double>(m_scene->meanSize());
    return heightsOnly ? std::numeric_limits<double>::infinity() : camera().heights().length() / comfortable;
}

void PlanCanvas::onUpOrDown(int direction) {
    if (m_scene->problem().items.empty()) return;
    const Problem& problem = m_scene->problem();
    const auto count = std::ssize(problem.items);
    std::ptrdiff_t from = direction > 0 ? -1 : count;
    if (const auto current = currentItem()) from = static_cast<std::ptrdiff_t>(indexOf(*current));
    const auto item = static_cast<ItemId>((from + direction + count) % count);
    selection().set({problem.items[item].origin});
    camera().reveal(m_scene->boxOf(item));
}

void PlanCanvas::onLeftOrRight(int direction, Qt::KeyboardModifiers modifiers) {
    if (m_use == Use::Viewing || selection().all().empty()) {
        panAcross(direction);
        return;
    }
    const Status done = bench().editor.shiftSelection(modifiers.testFlag(Qt::ShiftModifier) ? 0 : direction,
                                                      modifiers.testFlag(Qt::ControlModifier) ? 0 : direction);
    if (!done) showRefusal(done.error());
}

}  // namespace stowage::ui
