#include "ui/graph/graph_tab.h"

#include "core/model/graph_edits.h"
#include "core/model/nesting.h"
#include "ui/canvas/legend.h"
#include "ui/canvas/live_strip.h"
#include "ui/canvas/plan_canvas.h"
#include "ui/graph/graph_painter.h"
#include "ui/look/layouts.h"
#include "ui/look/widgets.h"

#include <QMenu>
#include <QToolButton>

namespace stowage::ui {
namespace {

// A layout this small takes less than a frame, and making it on the spot spares a flicker.
constexpr std::size_t mostLaidOutAtOnce = 5000;

constexpr std::size_t mostOpenedUnfolded = 80;
constexpr double modulesInView = 16;

}  // namespace

GraphTab::GraphTab(const TabContext& context)
    : m_bench(context.bench),
      m_planCamera(context.planCamera),
      m_canvas(new GraphCanvas(m_bench, m_camera)),
      m_planPane(new PlanCanvas(m_bench, m_planPaneCamera, m_bench.selection, PlanCanvas::Use::Editing)),
      m_foot(new QWidget),
      m_folds(new QAction(u"Fold by &Module"_s, this)),
      m_showsPlan(new QAction(u"Plan &Below"_s, this)) {
    setFocusProxy(m_canvas);
    m_folds->setCheckable(true);
    m_folds->setShortcut(Qt::Key_M);
    m_showsPlan->setCheckable(true);
    m_planPane->setAccessibleName(u"Plan below the graph"_s);
    m_editButtons = makeEditButtons();
    m_foot->setLayout(makeColumn({new LiveStrip(m_bench, m_camera)}));
    auto* legend = new Legend(m_bench);
    auto* buttons = makeRow({m_editButtons, {legend, 1}, makeButton(m_showsPlan), makeButton(m_folds)},
                            {.margins = {8, 2, 8, 6}, .spacing = 6});
    setLayout(makeColumn({{m_canvas, 1},
                          {m_planPane, 1},
                          unlessPresenting(makeColumn({m_foot, buttons}, {.spacing = 1}), m_bench.appearance)},
                         {.spacing = 1}));

    connect(&m_bench.planJob, &PlanJob::sceneChanged, this, &GraphTab::followScene);
    connect(&m_bench.planJob, &Activity::progressed, m_canvas, qOverload<>(&QWidget::update));
    for (const Canvas* canvas : std::initializer_list<Canvas*>{m_canvas, m_planPane}) {
        connect(canvas, &Canvas::editRequested, this, &Tab::editRequested);
        connect(canvas, &Canvas::explanationRequested, this, &Tab::explanationRequested);
    }
    connect(m_planPane, &Canvas::boxReleased, this, &GraphTab::followPlan);
    connect(m_canvas, &GraphCanvas::unfoldRequested, this, &GraphTab::unfoldModule, Qt::QueuedConnection);
    connect(m_canvas, &GraphCanvas::built, this, [this] { m_showsPlan->setChecked(true); });
    connect(m_showsPlan, &QAction::toggled, this, &GraphTab::followPlan);
    connect(&m_camera, &Camera::moved, this,
            [this] { m_planPaneCamera.show(m_camera.steps(), m_planPaneCamera.heights()); });
    connect(m_folds, &QAction::triggered, this, [this] {
        m_modules.clear();
        m_canvas->setGraph({});
        followScene();
    });
    connect(&m_bench.session, &Session::opened, this, [this] {
        m_modules.clear();
        m_folds->setChecked(m_bench.session.document().ops.size() > mostOpenedUnfolded);
        m_showsPlan->setChecked(false);
        fit();
    });
}

QWidget* GraphTab::makeEditButtons() {
    const auto menuButton = [this](const QString& text, void (GraphCanvas::*fill)(QMenu&), const QString& kind = {}) {
        auto* menu = new QMenu(this);
        connect(menu, &QMenu::aboutToShow, this, [this, menu, fill] {
            menu->clear();
            (m_canvas->*fill)(*menu);
        });
        return makeMenuButton(text, menu, kind);
    };
    return makeWidget(makeRow(
        {menuButton(u"Add Operator"_s, &GraphCanvas::addOperatorChoices, u"next"_s),
         menuButton(u"Inputs"_s, &GraphCanvas::addInputChoices), menuButton(u"Type"_s, &GraphCanvas::addTypeChoices),
         makeButton(u"Remove"_s, u"Delete the selected operator"_s, [this] { m_canvas->deleteCurrentOp(); })},
        {.spacing = 4}));
}

TabParts GraphTab::parts() {
    QString hint = u"Drag an operator to run it at another step."_s;
    if (!m_editButtons->isHidden())
        hint = u"A new operator reads the selected tensors. Shift+drag from one operator to another connects them."_s;
    if (m_canvas->graph().folding) hint = u"Click a module to unfold it. M unfolds them all."_s;
    return {.showsVerdict = true, .hint = hint, .planCommands = {m_folds, m_showsPlan}};
}

void GraphTab::followScene() {
    if (!isVisible()) return;
    m_jobs.cancel();
    const ScenePtr& scene = m_bench.planJob.scene();
    const Graph& present = m_canvas->graph();
    if (!scene || !scene->problem().capabilities.hasDataFlow) {
        showGraph({scene, nullptr});
        return;
    }
    if (present.scene && &scene->problem() == &present.wholeScene()->problem() && !present.folding) {
        showGraph({scene, present.layout});
        return;
    }
    const auto layOut = [scene, modules = m_modules, folds = m_folds->isChecked()] {
        const Step last = std::ssize(scene->problem().graph.ops) - 1;
        if (!folds) return graphOf(scene);
        return graphOf(
            scene, !modules.empty() && modules.back().steps.last == last ? modules : foldByModule(scene->problem()));
    };
    if (scene->problem().graph.ops.size() <= mostLaidOutAtOnce) {
        showGraph(layOut());
    } else {
        m_canvas->update();
        m_jobs.start([this, layOut](const Job& job) { job.post([this, graph = layOut()] { showGraph(graph); }); });
    }
}

void GraphTab::showGraph(Graph graph) {
    const bool appears = graph.layout && !m_canvas->graph().layout;
    if (graph.folding) m_modules = graph.folding->modules;
    m_editButtons->setVisible(!graph.folding && checkGraphIsEditable(m_bench.session.document()));
    m_folds->setEnabled(graph.layout != nullptr);
    m_showsPlan->setEnabled(graph.layout && !graph.folding);
    m_canvas->setGraph(std::move(graph));
    if (appears) m_canvas->graph().folding ? fit() : takeOverView();
    if (const auto ops = std::exchange(m_opsToShow, std::nullopt)) {
        const double middle = static_cast<double>(ops->first + ops->last + 1) / 2;
        const double half = std::max(modulesInView, static_cast<double>(ops->length()) + 1) / 2;
        m_camera.show({middle - half, middle + half}, {0, m_camera.world().height()});
    }
    followPlan();
    Q_EMIT changed();
}

void GraphTab::followPlan() {
    const Graph& graph = m_canvas->graph();
    const bool showsPlan = m_showsPlan->isChecked() && m_showsPlan->isEnabled() && graph.layout;
    m_planPane->setVisible(showsPlan);
    m_foot->setVisible(graph.layout && !graph.folding && !showsPlan);
    m_planPane->setScene(showsPlan ? graph.scene : nullptr);
    if (!showsPlan) return;
    if (!m_planPane->isHoldingBox() ||
        graph.scene->solution().plan().arenas.size() != m_planPaneCamera.world().bands.size())
        m_planPaneCamera.setWorld(worldOf(std::array{graph.scene.get()}));
    m_planPaneCamera.show(m_camera.steps(), m_planPaneCamera.heights());
}

void GraphTab::unfoldModule(OpId op) {
    if (!isUpToDate() || !m_canvas->graph().folding || m_modules.size() != m_canvas->graph().folding->modules.size())
        return;
    const auto parts = static_cast<Step>(unfold(m_bench.planJob.scene()->problem(), m_modules, indexOf(op)));
    m_opsToShow = {stepOf(op), stepOf(op) + parts - 1};
    followScene();
}

void GraphTab::revealStep(Step step) {
    while (m_modules[moduleAt(m_modules, step)].isFolded())
        unfold(m_bench.planJob.scene()->problem(), m_modules, moduleAt(m_modules, step));
    const auto index = static_cast<Step>(moduleAt(m_modules, step));
    m_opsToShow = {index, index};
    followScene();
}

void GraphTab::takeOverView() {
    m_camera.show(m_planCamera.steps(), m_camera.heights());
    const auto current = m_bench.selection.current();
    const auto place = current ? m_canvas->whereIs(*current) : std::nullopt;
    if (!place) return;
    Box nearest = *place;
    const auto middle = static_cast<Step>((m_camera.steps().from + m_camera.steps().to) / 2);
    nearest.life.first = std::clamp(middle, place->life.first, place->life.last);
    m_camera.keepInSight(nearest);
}

void GraphTab::showEvent(QShowEvent* /*event*/) {
    followScene();
}

void GraphTab::hideEvent(QHideEvent* /*event*/) {
    m_jobs.cancel();
    if (m_canvas->graph().layout && !m_canvas->graph().folding)
        m_planCamera.show(m_camera.steps(), m_planCamera.heights());
    m_canvas->setGraph({});
    followPlan();
}

bool GraphTab::isUpToDate() const {
    return m_canvas->graph().scene && m_canvas->graph().wholeScene() == m_bench.planJob.scene();
}

void GraphTab::goToPeak() {
    const Graph& graph = m_canvas->graph();
    if (!isUpToDate() || !graph.layout) return;
    const Problem& problem = graph.wholeScene()->problem();
    m_bench.selection.setLiveAtPeak(problem);
    m_bench.explanationJob.setStep(std::nullopt);
    if (graph.folding) {
        revealStep(problem.live.peakStep);
        return;
    }
    m_camera.goToStep(problem.live.peakStep);
    if (opAt(problem.graph, problem.live.peakStep))
        m_camera.reveal(placeOf(*graph.layout, static_cast<OpId>(problem.live.peakStep)));
}

void GraphTab::reveal(ItemId item) {
    if (!isUpToDate()) return;
    const Item& shown = m_bench.planJob.scene()->problem().items[item];
    if (m_canvas->graph().folding) {
        revealStep(shown.life.first);
    } else if (const auto place = m_canvas->whereIs(shown.origin)) {
        m_camera.reveal(*place);
    }
}

std::optional<Figure> GraphTab::figure(const FigureStyle& style) const {
    if (!m_bench.planJob.sceneIsCurrent() || !isUpToDate()) return std::nullopt;
    return graphFigure(m_canvas->graph(), m_camera, style);
}

}  // namespace stowage::ui
