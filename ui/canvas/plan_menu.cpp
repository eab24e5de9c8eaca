// The context menu of a plan.
#include "ui/canvas/plan_canvas.h"
#include "ui/look/strings.h"

#include <QMenu>

namespace stowage::ui {

void PlanCanvas::fillMenu(QMenu& menu, QPointF position) {
    if (!m_scene) return;
    const Viewport view = viewport();
    const std::optional<ItemId> item = itemUnder(position);
    const std::optional<Origin> origin = item ? std::optional(m_scene->problem().items[*item].origin) : std::nullopt;
    if (origin && !selection().all().empty() && !selection().contains(*origin))
        menu.addAction(u"Add to the &Selection"_s, this, [this, origin] { selection().toggle(*origin); });
    if (origin && menu.isEmpty() && !selection().contains(*origin)) selection().set({*origin});
    if (origin && !selection().contains(*origin))
        menu.addAction(u"Select &Only This"_s, this, [this, origin] { selection().set({*origin}); });
    menu.addAction(u"Select All in &View"_s, this, [this, scene = m_scene, view] {
        if (scene == m_scene) selection().setItems(scene->problem(), itemsIn(*scene, view, view.plot));
    });
    if (m_use != Use::Editing) return;
    menu.addSeparator();
    if (origin ? selection().contains(*origin) : currentItem().has_value()) addTensorCommands(menu);
    menu.addSeparator();
    if (position.x() >= view.plot.left) addStepCommands(menu, view.stepsBetween(position.x(), position.x()).first);
}

void PlanCanvas::addTensorCommands(QMenu& menu) {
    Editor& editor = bench().editor;
    QMenu* change = menu.addMenu(u"&Type Its"_s);
    for (const auto& [text, field] : {std::pair(u"&Size…"_s, Field::Size), std::pair(u"&First Step…"_s, Field::First),
                                      std::pair(u"&Last Step…"_s, Field::Last), std::pair(u"&Offset…"_s, Field::Pin),
                                      std::pair(u"&Name…"_s, Field::Name)})
        change->addAction(text, this, [this, field] { Q_EMIT editRequested(field); });
    addCommand(menu, u"Shift Earlier"_s, [&editor] { return editor.shiftSelection(-1, -1); });
    addCommand(menu, u"Shift Later"_s, [&editor] { return editor.shiftSelection(1, 1); });
    addCommand(menu, u"&Pin or Unpin"_s, [&editor] { return editor.togglePins(); });
    addCommand(menu, u"D&uplicate"_s, [&editor] { return editor.duplicateSelection(); });
    addCommand(menu, u"&Delete"_s, [&editor] { return editor.removeSelection(); });
}

void PlanCanvas::addStepCommands(QMenu& menu, Step step) {
    const Problem& problem = m_scene->problem();
    menu.addAction(uiText("Look &into Step {}", groupDigits(step)), this, [this, step] {
        bench().explanationJob.setStep(step);
        Q_EMIT explanationRequested();
    });
    addCommand(menu, u"&Add a Tensor Here"_s, [this, step] { return bench().editor.addTensor(step); });
    if (problem.capabilities.hasDataFlow && opAt(problem.graph, step)) addMoveCommands(menu, static_cast<OpId>(step));
    if (!problem.capabilities.hasTrace) return;
    addCommand(menu, u"Plan Only the Steps in Vie&w"_s,
               [this, steps = viewport().visibleSteps()] { return bench().session.chooseSteps(steps); });
    if (problem.document.options.steps)
        addCommand(menu, u"Plan All Steps"_s, [this] { return bench().session.chooseSteps(std::nullopt); });
}

}  // namespace stowage::ui
