#include "ui/graph/graph_page.h"

#include "core/model/nesting.h"
#include "ui/canvas/legend.h"
#include "ui/canvas/live_strip.h"
#include "ui/graph/graph_painter.h"
#include "ui/panels/summary_strip.h"

#include <QBoxLayout>

namespace stowage::ui {
namespace {

// A layout this small takes less than a frame, and making it on the spot spares a flicker.
constexpr std::size_t mostLaidOutAtOnce = 5000;

Graph graphOf(const ScenePtr& scene) {
    return {scene, std::make_shared<const GraphLayout>(layOutGraph(scene->problem()))};
}

}  // namespace

GraphPage::GraphPage(Workbench& bench, Camera& planCamera)
    : m_bench(bench), m_planCamera(planCamera), m_canvas(new GraphCanvas(bench, m_camera)), m_foot(new QWidget) {
    setFocusProxy(m_canvas);
    auto* legend = new Legend(bench);
    legend->setFixedHeight(26);
    auto* colours = new QHBoxLayout;
    colours->setContentsMargins(12, 0, 8, 2);
    colours->addWidget(legend);
    auto* foot = new QVBoxLayout(m_foot);
    foot->setContentsMargins({});
    foot->setSpacing(1);
    foot->addWidget(new LiveStrip(bench, m_camera));
    foot->addLayout(colours);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, 4);
    layout->setSpacing(1);
    layout->addWidget(new SummaryStrip(bench));
    layout->addWidget(m_canvas, 1);
    layout->addWidget(m_foot);

    connect(&bench.planning, &Planning::sceneChanged, this, &GraphPage::followScene);
    connect(&bench.planning, &Activity::progressed, m_canvas, qOverload<>(&QWidget::update));
    connect(&bench.session, &Session::opened, this, &GraphPage::fit);
}

void GraphPage::followScene() {
    if (!isVisible()) return;
    m_jobs.cancel();
    const ScenePtr& scene = m_bench.planning.scene();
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

void GraphPage::showGraph(Graph graph) {
    const bool appears = graph.layout && !m_canvas->graph().layout;
    m_foot->setVisible(graph.layout != nullptr);
    m_canvas->setGraph(std::move(graph));
    if (appears) takeOverView();
}

void GraphPage::takeOverView() {
    m_camera.show(m_planCamera.steps(), m_camera.heights());
    const auto current = m_bench.selection.current();
    const auto place = current ? m_canvas->whereIs(*current) : std::nullopt;
    if (!place) return;
    Box nearest = *place;
    const auto middle = static_cast<Step>((m_camera.steps().from + m_camera.steps().to) / 2);
    nearest.life.first = std::clamp(middle, place->life.first, place->life.last);
    m_camera.keepInSight(nearest);
}

void GraphPage::showEvent(QShowEvent* /*event*/) {
    followScene();
}

void GraphPage::hideEvent(QHideEvent* /*event*/) {
    m_jobs.cancel();
    if (m_canvas->graph().layout) m_planCamera.show(m_camera.steps(), m_planCamera.heights());
    m_canvas->setGraph({});
}

bool GraphPage::isUpToDate() const {
    return m_canvas->graph().scene && m_canvas->graph().scene == m_bench.planning.scene();
}

void GraphPage::goToPeak() {
    const Graph& graph = m_canvas->graph();
    if (!isUpToDate() || !graph.layout) return;
    const Problem& problem = graph.scene->problem();
    m_bench.selection.setLiveAtPeak(problem);
    m_bench.explaining.setStep(std::nullopt);
    m_camera.goToStep(problem.live.peakStep);
    if (opAt(problem.graph, problem.live.peakStep))
        m_camera.reveal(placeOf(*graph.layout, static_cast<OpId>(problem.live.peakStep)));
}

void GraphPage::reveal(ItemId item) {
    if (!isUpToDate()) return;
    if (const auto place = m_canvas->whereIs(m_canvas->graph().scene->problem().items[item].origin))
        m_camera.reveal(*place);
}

std::optional<Figure> GraphPage::figure(QSize size) const {
    if (!m_bench.planning.sceneIsCurrent() || !isUpToDate()) return std::nullopt;
    return graphFigure(m_canvas->graph(), m_camera, m_bench.theme(), size);
}

}  // namespace stowage::ui
