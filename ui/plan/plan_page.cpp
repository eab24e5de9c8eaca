#include "ui/plan/plan_page.h"

#include "ui/canvas/annotation_strip.h"
#include "ui/canvas/legend.h"
#include "ui/canvas/live_strip.h"
#include "ui/canvas/plan_figure.h"
#include "ui/document/resizing.h"
#include "ui/look/widgets.h"
#include "ui/panels/summary_strip.h"
#include "ui/plan/replay_bar.h"

#include <QBoxLayout>
#include <QComboBox>

namespace stowage::ui {
namespace {

// The offsets that were in view then mean nothing any more, though the steps do.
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

PlanPage::PlanPage(Workbench& workbench)
    : CanvasPage(workbench, PlanCanvas::Use::Editing),
      m_colourBy(makeComboBox(u"Colour by"_s)),
      m_replay(new ReplayBar(workbench, canvas(), camera())) {
    setKind(m_colourBy, u"flat"_s);
    auto* colours = new QHBoxLayout;
    colours->setContentsMargins(6, 0, 8, 0);
    colours->setSpacing(8);
    colours->addWidget(m_colourBy);
    colours->addWidget(new Legend(workbench), 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(1);
    layout->addWidget(new SummaryStrip(workbench));
    layout->addWidget(new AnnotationStrip(workbench, camera()));
    layout->addWidget(&canvas(), 1);
    layout->addWidget(new LiveStrip(workbench, camera()));
    layout->addLayout(colours);
    layout->addWidget(m_replay);

    connect(m_colourBy, &QComboBox::activated, this, [this](int row) { bench().planning.setColourBy(m_offered[row]); });
    connect(&workbench.planning, &Planning::sceneChanged, this, &PlanPage::showScene);
    connect(&canvas(), &PlanCanvas::boxReleased, this, &PlanPage::fitWorld);
    const auto explainAbsence = [this] {
        if (!canvas().scene())
            canvas().setPlaceholder(bench().isBusy() ? u"Working…"_s
                                                     : u"There is no plan to show. Open a model, or drop one here."_s);
    };
    connect(&workbench.loader, &Activity::progressed, this, explainAbsence);
    connect(&workbench.planning, &Activity::progressed, this, explainAbsence);
    showScene();
}

void PlanPage::showScene() {
    const ScenePtr& scene = bench().planning.scene();
    m_colourBy->setVisible(scene != nullptr);
    if (scene == canvas().scene()) return;
    const bool resized = scene && canvas().scene() && isFarResized(*canvas().scene(), *scene);
    const bool another = scene && showsAnotherPart(canvas().scene().get(), *scene);
    canvas().setScene(scene);
    m_replay->setVisible(!scene || !scene->problem().capabilities.hasTrace);
    if (scene) {
        if (!canvas().isHoldingBox() || scene->solution().plan().arenas.size() != camera().world().bands.size())
            fitWorld();
        if (resized) camera().show(camera().steps(), {0, camera().world().height()});
        if (another) fit();
        showColouring(scene->colouring());
    }
    m_replay->takeScene();
}

void PlanPage::fitWorld() {
    if (canvas().scene()) camera().setWorld(worldOf(std::array{canvas().scene().get()}));
}

void PlanPage::showColouring(const Colouring& colouring) {
    if (m_offered != colouring.offered) {
        m_offered = colouring.offered;
        m_colourBy->clear();
        for (const ColourBy by : m_offered) m_colourBy->addItem(shown("Colour by {}", colourByTitles[by]));
    }
    m_colourBy->setCurrentIndex(static_cast<int>(std::ranges::find(m_offered, colouring.by) - m_offered.begin()));
}

std::optional<Figure> PlanPage::figure(QSize size) const {
    if (!bench().planning.sceneIsCurrent()) return std::nullopt;
    const Scene& scene = *canvas().scene();
    const QString title = shown("{} · {}", scene.problem().document.name, scene.solution().planner().title);
    return planFigure({{canvas().scene(), title, canvas().staging()}}, camera(), bench().theme(), size);
}

void PlanPage::goToNextFailure() {
    const ScenePtr& scene = canvas().scene();
    if (!scene || scene->failures().empty()) return;
    const auto stepOf = [](const DeviceFailure& failure) { return failure.request->step; };
    const auto next =
        std::ranges::upper_bound(scene->failures(), bench().explaining.stepIn(scene->problem()), {}, stepOf);
    const Step step = stepOf(next == scene->failures().end() ? scene->failures().front() : *next);
    bench().explaining.setStep(step);
    camera().goToStep(step);
}

QList<QAction*> PlanPage::replayCommands() const {
    return m_replay->commands();
}

}  // namespace stowage::ui
