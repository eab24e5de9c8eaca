#include "ui/plan/plan_tab.h"

#include "core/lesson/marking.h"
#include "core/model/sizing.h"
#include "ui/canvas/annotation_strip.h"
#include "ui/canvas/legend.h"
#include "ui/canvas/live_strip.h"
#include "ui/canvas/plan_figure.h"
#include "ui/look/layouts.h"
#include "ui/look/widgets.h"
#include "ui/panels/colour_box.h"
#include "ui/plan/replay_bar.h"

#include <QAction>
#include <QComboBox>
#include <QToolButton>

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

QString hintFor(const Scene& scene) {
    if (scene.problem().items.empty()) return u"Ctrl+drag draws a tensor. Rows from a spreadsheet can be pasted."_s;
    if (scene.problem().capabilities.hasTrace)
        return u"The wheel zooms. A click on the background looks into that step."_s;
    if (scene.solution().plan().flowRecord)
        return u"Arrows show who inherits bytes. Select a tensor to see which others it may meet."_s;
    return u"Drag a box, its ends or its top, and the plan follows."_s;
}

}  // namespace

PlanTab::PlanTab(const TabContext& context)
    : CanvasTab(context.bench, PlanCanvas::Use::Editing, &context.planCamera),
      m_replay(new ReplayBar(bench(), {&canvas()}, camera())),
      m_nextFailure(new QAction(u"Go to Next Out of Memor&y"_s, this)),
      m_replayGreedy(new QAction(u"Replay the Best &Greedy Planner"_s, this)),
      m_exportSeries(new QAction(u"Export a Figure for Each T&urn of the Replay…"_s, this)) {
    m_nextFailure->setShortcut(Qt::Key_O);
    m_replayGreedy->setShortcut(Qt::SHIFT | Qt::Key_R);
    const Appearance& appearance = bench().appearance;
    auto* colours = makeRow({makeColourBox(bench(), u"Colour"_s),
                             {new Legend(bench()), 1},
                             {makeButton(m_replay->startCommand()), 0, Qt::AlignVCenter}},
                            {.margins = {6, 0, 8, 2}, .spacing = 8});
    setLayout(makeColumn(
        {unlessPresenting(makeColumn({new AnnotationStrip(bench(), camera())}), appearance),
         {&canvas(), 1},
         unlessPresenting(makeColumn({new LiveStrip(bench(), camera()), colours}, {.spacing = 1}), appearance),
         m_replay},
        {.spacing = 1}));

    connect(m_replayGreedy, &QAction::triggered, this, &PlanTab::replayGreedyPlanner);
    connect(m_exportSeries, &QAction::triggered, this, &PlanTab::exportSeries);
    connect(m_replay, &ReplayBar::guessed, this, &Tab::changed);
    connect(m_replay, &ReplayBar::ended, this, [this] {
        if (!canvas().isHoldingBox()) fitWorld();
    });
    connect(&bench().session, &Session::aboutToOpen, this, [this] {
        m_startsReplay = false;
        m_guessesToResume.reset();
    });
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
    explainAbsence();
    showScene();
}

void PlanTab::showScene() {
    const ScenePtr& scene = bench().planJob.scene();
    m_nextFailure->setEnabled(scene && !scene->failures().empty());
    if (scene == canvas().scene()) {
        startWhatIsPending();
        return;
    }
    const bool resized = scene && canvas().scene() && isFarResized(*canvas().scene(), *scene);
    const bool another = scene && showsAnotherPart(canvas().scene().get(), *scene);
    canvas().setScene(scene);
    if (scene) {
        if (!canvas().isHoldingBox() || scene->solution().plan().arenas.size() != camera().world().bands.size())
            fitWorld();
        if (resized) camera().show(camera().steps(), {0, camera().world().height()});
        if (another) fit();
    }
    m_replay->takeScenes();
    startWhatIsPending();
    Q_EMIT changed();
}

void PlanTab::startWhatIsPending() {
    if (!bench().planJob.sceneIsFinal() || canvas().scene() != bench().planJob.scene()) return;
    if (std::exchange(m_startsReplay, false)) m_replay->startCommand()->trigger();
    if (auto guesses = std::exchange(m_guessesToResume, std::nullopt)) m_replay->startPredicting(std::move(*guesses));
}

void PlanTab::startReplay() {
    m_startsReplay = true;
    startWhatIsPending();
}

void PlanTab::replayGreedyPlanner() {
    const auto& summaries = bench().planJob.summaries();
    if (summaries.empty() || !canvas().scene()) return;
    const auto rank = [](const PlannerSummary& summary) {
        return std::pair(summary.planner->greedy == nullptr, summary.total.value_or(maxBytes));
    };
    const Planner& planner =
        canvas().scene()->problem().runtime ? runtimeGreedyPlanner() : *std::ranges::min(summaries, {}, rank).planner;
    m_startsReplay = true;
    if (&planner != bench().planJob.chosen()) bench().session.choosePlanner(planner.id);
    startWhatIsPending();
}

void PlanTab::showPage(const LessonPage& page) {
    if (page.task && page.task->predicted && !bench().session.document().tensors.empty()) m_guessesToResume = Guesses();
    startWhatIsPending();
}

void PlanTab::resume(const PageWork& work) {
    if (!work.guesses.empty() && !bench().session.document().tensors.empty()) m_guessesToResume = work.guesses;
    startWhatIsPending();
}

void PlanTab::describeLearner(LearnerState& learner) const {
    if (learner.givenScript.requests.empty()) learner.guesses = m_guessesToResume.value_or(m_replay->guesses());
}

void PlanTab::fitWorld() {
    if (canvas().scene()) camera().setWorld(worldOf(std::array{canvas().scene().get()}));
}

Figure PlanTab::figureWith(const PaintOptions& options, const Camera& view, const FigureStyle& style) const {
    const Scene& scene = *canvas().scene();
    const QString title = uiText("{} · {}", scene.problem().document.name, scene.solution().planner().title);
    return planFigure({{canvas().scene(), title, options}}, view, style);
}

std::optional<Figure> PlanTab::figure(const FigureStyle& style) const {
    if (!bench().planJob.sceneIsCurrent()) return std::nullopt;
    return figureWith(canvas().paintOptions(), camera(), style);
}

void PlanTab::exportSeries() {
    if (!bench().planJob.sceneIsCurrent()) return;
    const ScenePtr scene = canvas().scene();
    // The exporter refuses a long series before it asks for a figure, so a large plan is never replayed here.
    const auto figureAt = [this, scene, replay = std::shared_ptr<const PlanReplay>()](
                              std::size_t turn, const FigureStyle& style) mutable {
        if (!replay) replay = makeReplay(scene, m_replay->kind());
        const ScenePtr tallest = replay->tallestScene();
        Camera whole;
        whole.setWorld(worldOf(std::array{scene.get(), tallest ? tallest.get() : scene.get()}));
        return figureWith(replay->turn(turn, [] { return 1.0; }).options, whole, style);
    };
    Q_EMIT exportRequested({u"Export a Figure for Each Turn"_s, "turn", turnsOf(scene, m_replay->kind()), figureAt});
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
    return {.showsVerdict = true,
            .hint = canvas().scene() ? hintFor(*canvas().scene()) : QString(),
            .exportCommands = {m_exportSeries},
            .planCommands = m_replay->commands() << m_replayGreedy,
            .viewCommands = {m_nextFailure}};
}

}  // namespace stowage::ui
