#include "ui/plan/plan_tab.h"

#include "core/model/sizing.h"
#include "ui/canvas/annotation_strip.h"
#include "ui/canvas/legend.h"
#include "ui/canvas/live_strip.h"
#include "ui/canvas/plan_figure.h"
#include "ui/look/layouts.h"
#include "ui/look/widgets.h"
#include "ui/panels/colour_box.h"
#include "ui/panels/summary_strip.h"
#include "ui/plan/replay_bar.h"

#include <QAction>
#include <QComboBox>

namespace stowage::ui {
namespace {

// After new dimensions change the total this much, the offsets in view mean nothing any more. The steps still do.
bool isFarResized(const Scene& before, const Scene& after) {
    const auto [least, most] = std::minmax({before.solution().total(), after.solution().total()});
    return !sizedAlike(before.problem().document.options, after.problem().document.options) && most - least > least / 4;
}

bool showsAnotherPart(const Scene* before, const Scene& after) {
    const Options& options = after.problem().document.options;
    if (!before) return options.steps.has_value();
    return before->problem().document.options.steps != options.steps ||
           before->problem().document.options.pool != options.pool;
}

}  // namespace

PlanTab::PlanTab(const TabContext& context)
    : CanvasTab(context.bench, PlanCanvas::Use::Editing, &context.planCamera),
      m_replay(new ReplayBar(bench(), canvas(), camera())),
      m_nextFailure(new QAction(u"Go to Next Out of Memor&y"_s, this)) {
    m_nextFailure->setShortcut(Qt::Key_O);
    auto* colours = makeRow({makeColourBox(bench(), u"Colour"_s), {new Legend(bench()), 1}},
                            {.margins = {6, 0, 8, 0}, .spacing = 8});
    setLayout(makeColumn({makeSummaryStrip(bench()),
                          new AnnotationStrip(bench(), camera()),
                          {&canvas(), 1},
                          new LiveStrip(bench(), camera()),
                          colours,
                          m_replay},
                         {.spacing = 1}));

    connect(m_nextFailure, &QAction::triggered, this, &PlanTab::goToNextFailure);
    connect(&bench().planJob, &PlanJob::sceneChanged, this, &PlanTab::showScene);
    connect(&canvas(), &PlanCanvas::boxReleased, this, &PlanTab::fitWorld);
    const auto explainAbsence = [this] {
        if (!canvas().scene())
            canvas().setPlaceholder(bench().isBusy() ? u"Working…"_s
                                                     : u"There is no plan to show. Open a model, or drop one here."_s);
    };
    connect(&bench().loader, &Activity::progressed, this, explainAbsence);
    connect(&bench().planJob, &Activity::progressed, this, explainAbsence);
    showScene();
}

void PlanTab::showScene() {
    const ScenePtr& scene = bench().planJob.scene();
    m_nextFailure->setEnabled(scene && !scene->failures().empty());
    if (scene == canvas().scene()) return;
    const bool resized = scene && canvas().scene() && isFarResized(*canvas().scene(), *scene);
    const bool another = scene && showsAnotherPart(canvas().scene().get(), *scene);
    canvas().setScene(scene);
    if (scene) {
        if (!canvas().isHoldingBox() || scene->solution().plan().arenas.size() != camera().world().bands.size())
            fitWorld();
        if (resized) camera().show(camera().steps(), {0, camera().world().height()});
        if (another) fit();
    }
    m_replay->takeScene();
}

void PlanTab::fitWorld() {
    if (canvas().scene()) camera().setWorld(worldOf(std::array{canvas().scene().get()}));
}

std::optional<Figure> PlanTab::figure(QSize size) const {
    if (!bench().planJob.sceneIsCurrent()) return std::nullopt;
    const Scene& scene = *canvas().scene();
    const QString title = uiText("{} · {}", scene.problem().document.name, scene.solution().planner().title);
    return planFigure({{canvas().scene(), title, canvas().paintOptions()}}, camera(), bench().theme(), size);
}

void PlanTab::goToNextFailure() {
    Q_EMIT raiseRequested();
    const ScenePtr& scene = canvas().scene();
    if (!scene || scene->failures().empty()) return;
    const auto stepOf = [](const DeviceFailure& failure) { return failure.request->step; };
    const auto next =
        std::ranges::upper_bound(scene->failures(), bench().explanationJob.stepIn(scene->problem()), {}, stepOf);
    const Step step = stepOf(next == scene->failures().end() ? scene->failures().front() : *next);
    bench().explanationJob.setStep(step);
    camera().goToStep(step);
}

TabParts PlanTab::parts() {
    return {.showsExplanations = true, .planCommands = m_replay->commands(), .viewCommands = {m_nextFailure}};
}

}  // namespace stowage::ui
