#include "ui/graph/graph_tab.h"

#include "core/model/nesting.h"
#include "ui/canvas/legend.h"
#include "ui/canvas/live_strip.h"
#include "ui/graph/graph_painter.h"
#include "ui/look/layouts.h"
#include "ui/panels/summary_strip.h"

namespace stowage::ui {
namespace {

// A layout this small takes less than a frame, and making it on the spot spares a flicker.
constexpr std::size_t mostLaidOutAtOnce = 5000;

Graph graphOf(const ScenePtr& scene) {
    return {scene, std::make_shared<const GraphLayout>(layOutGraph(scene->problem()))};
}

}  // namespace

GraphTab::GraphTab(const TabContext& context)
    : m_bench(context.bench),
      m_planCamera(context.planCamera),
      m_canvas(new GraphCanvas(m_bench, m_camera)),
      m_foot(new QWidget) {
    setFocusProxy(m_canvas);
    auto* legend = new Legend(m_bench);
    legend->setFixedHeight(26);
    auto* colours = makeRow({legend}, {.margins = {12, 0, 8, 2}});
    m_foot->setLayout(makeColumn({new LiveStrip(m_bench, m_camera), colours}, {.spacing = 1}));
    setLayout(makeColumn({makeSummaryStrip(m_bench), {m_canvas, 1}, m_foot}, {.margins = {0, 0, 0, 4}, .spacing = 1}));

    connect(&m_bench.planJob, &PlanJob::sceneChanged, this, &GraphTab::followScene);
    connect(&m_bench.planJob, &Activity::progressed, m_canvas, qOverload<>(&QWidget::update));
    connect(m_canvas, &GraphCanvas::editRequested, this, &Tab::editRequested);
    connect(&m_bench.session, &Session::opened, this, &GraphTab::fit);
}

void GraphTab::followScene() {
    if (!isVisible()) return;
    m_jobs.cancel();
    const ScenePtr& scene = m_bench.planJob.scene();
    const Graph& present = m_canvas->graph();
    if (scene && present.scene && &scene->problem() == &present.scene->problem()) {
        showGraph({scene, present.layout});
    } else if (!scene || !scene->problem().capabilities.hasDataFlow) {
        showGraph({scene, nullptr});
    } else if (scene->problem().graph.ops.size() <= mostLaidOutAtOnce) {
        showGraph(graphOf(scene));
    } else {
        m_canvas->update();
        m_jobs.start([this, scene](const Job& job) { job.post([this, graph = graphOf(scene)] { showGraph(graph); }); });
    }
}

void GraphTab::showGraph(Graph graph) {
    const bool appears = graph.layout && !m_canvas->graph().layout;
    m_foot->setVisible(graph.layout != nullptr);
    m_canvas->setGraph(std::move(graph));
    if (appears) takeOverView();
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
    if (m_canvas->graph().layout) m_planCamera.show(m_camera.steps(), m_planCamera.heights());
    m_canvas->setGraph({});
}

bool GraphTab::isUpToDate() const {
    return m_canvas->graph().scene && m_canvas->graph().scene == m_bench.planJob.scene();
}

void GraphTab::goToPeak() {
    const Graph& graph = m_canvas->graph();
    if (!isUpToDate() || !graph.layout) return;
    const Problem& problem = graph.scene->problem();
    m_bench.selection.setLiveAtPeak(problem);
    m_bench.explanationJob.setStep(std::nullopt);
    m_camera.goToStep(problem.live.peakStep);
    if (opAt(problem.graph, problem.live.peakStep))
        m_camera.reveal(placeOf(*graph.layout, static_cast<OpId>(problem.live.peakStep)));
}

void GraphTab::reveal(ItemId item) {
    if (!isUpToDate()) return;
    if (const auto place = m_canvas->whereIs(m_canvas->graph().scene->problem().items[item].origin))
        m_camera.reveal(*place);
}

std::optional<Figure> GraphTab::figure(QSize size) const {
    if (!m_bench.planJob.sceneIsCurrent() || !isUpToDate()) return std::nullopt;
    return graphFigure(m_canvas->graph(), m_camera, m_bench.theme(), size);
}

}  // namespace stowage::ui
