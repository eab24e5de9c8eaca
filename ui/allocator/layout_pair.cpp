#include "ui/allocator/layout_pair.h"

#include "ui/canvas/axes_painter.h"
#include "ui/canvas/plan_painter.h"
#include "ui/look/layouts.h"
#include "ui/look/widgets.h"

namespace stowage::ui {
namespace {

// Only the blocks that the allocator holds during this call are in full colour.
PaintOptions optionsDuring(const Call& call, const ScenePtr& scene) {
    const auto isFaded = [=](ItemId item) {
        const BlockId block = scene->problem().items[item].block;
        const Lifetime life = scene->problem().blocks[block].life;
        return call.order() < Call{life.first, Call::Kind::Allocate, block}.order() ||
               Call{life.last, Call::Kind::Free, block}.order() < call.order();
    };
    const auto paintCursor = [=](QPainter& painter, const Viewport& viewport, const Theme& theme) {
        const QRectF column = columnOf(call.step, viewport);
        const double edge = call.kind == Call::Kind::Free ? column.right() : column.left();
        painter.fillRect(column, withAlpha(theme.accent, 0.12));
        painter.fillRect(QRectF(edge - 1, column.top(), 2, column.height()), theme.accent);
        if (!call.block) return;
        const Box box = scene->boxOf(scene->problem().blocks[*call.block].owner);
        paintOutline(painter, viewport.rectOf(box), viewport, QPen(theme.accent, 2));
    };
    return {.isFaded = isFaded, .overlay = paintCursor};
}

// A buddy space is a power of two, so it is judged by the highest byte that it uses.
QString describeCost(const ScriptRun& run, const Scene& own, const ScenePtr& best) {
    const AllocatorConfig& config = run.script().config;
    const bool isBuddy = config.type->takes(AllocatorSetting::Buddy);
    const Bytes bytes = isBuddy ? own.solution().total() : *config.capacity;
    const Bytes more = best ? bytes - best->solution().total() : 0;
    return uiText("{} {} {}{}", config.type->title, isBuddy ? "reaches" : "gets through in", formatBytes(bytes),
                  more > 0 ? fmt::format(", {} more", formatPercent(more, best->solution().total())) : "");
}

}  // namespace

LayoutPair::LayoutPair(Workbench& bench, const RunJob& runJob)
    : m_runJob(runJob),
      m_own(new PlanCanvas(bench, m_camera, bench.selection, PlanCanvas::Use::Viewing)),
      m_best(new PlanCanvas(bench, m_camera, bench.selection, PlanCanvas::Use::Viewing)),
      m_ownCaption(new ElidedLabel(u"heading"_s)),
      m_bestCaption(new ElidedLabel(u"heading"_s)) {
    m_own->setAccessibleName(u"Driving plan"_s);
    m_best->setAccessibleName(u"Static plan"_s);
    m_ownCaption->setAccessibleName(u"Cost at run time"_s);
    const auto pane = [](QLabel* caption, PlanCanvas* canvas) {
        canvas->setMinimumSize(200, 100);
        return makeWidget(makeColumn({makeRow({caption}, {.margins = {14, 0, 0, 0}}), {canvas, 1}}, {.spacing = 0}));
    };
    setLayout(makeRow({{pane(m_ownCaption, m_own), 1}, {pane(m_bestCaption, m_best), 1}}));
}

void LayoutPair::showScenes() {
    const auto& [layout, best] = m_runJob.layouts();
    const ScenePtr own = layout.value_or(nullptr);
    m_own->setPlaceholder(layout ? QString()
                                 : asSentence(uiText("its layout cannot be drawn: {}", layout.error().message)));
    m_ownCaption->setText(own ? describeCost(*m_runJob.run(), *own, best) : QString());
    m_bestCaption->setText(best ? uiText("Planned ahead by {}: {}", best->solution().planner().title,
                                         formatBytes(best->solution().total()))
                                : QString());
    if (own == m_own->scene() && best == m_best->scene()) return;
    m_own->setScene(own);
    m_best->setScene(best);
    if (own) m_camera.setWorld(worldOf(std::array{own.get(), best ? best.get() : own.get()}));
}

void LayoutPair::showCall(const Call* call) {
    showScenes();
    for (PlanCanvas* canvas : {m_own, m_best})
        canvas->setPaintOptions(call && canvas->scene() ? optionsDuring(*call, canvas->scene()) : PaintOptions());
    if (!call || !call->block || !m_own->scene()) return;
    const Box box = m_own->scene()->boxOf(m_own->scene()->problem().blocks[*call->block].owner);
    m_camera.keepInSight({{call->step, call->step}, box.offset, box.size, box.arena});
}

}  // namespace stowage::ui
