#include "ui/plan/canvas_tab.h"

namespace stowage::ui {

CanvasTab::CanvasTab(Workbench& bench, PlanCanvas::Use use, Camera* sharedCamera)
    : m_bench(bench),
      m_camera(sharedCamera ? *sharedCamera : m_ownCamera),
      m_canvas(new PlanCanvas(bench, m_camera, bench.selection, use)) {
    setFocusProxy(m_canvas);
    connect(m_canvas, &PlanCanvas::editRequested, this, &Tab::editRequested);
    connect(m_canvas, &PlanCanvas::explanationRequested, this, &Tab::explanationRequested);
    connect(&bench.session, &Session::opened, this, [this] { m_camera.fit(); });
}

void CanvasTab::goToPeak() {
    const ScenePtr& scene = m_canvas->scene();
    if (!scene) return;
    // A trace's peak has thousands of blocks, which are not worth selecting.
    if (!scene->problem().capabilities.hasTrace) m_bench.selection.setLiveAtPeak(scene->problem());
    m_bench.explanationJob.setStep(std::nullopt);
    m_camera.goToStep(scene->problem().live.peakStep);
}

void CanvasTab::fit() {
    m_camera.fit();
    if (const auto& range = m_bench.session.document().options.steps)
        m_camera.show(
            {static_cast<double>(range->first), std::min(static_cast<double>(range->last) + 1, m_camera.world().steps)},
            m_camera.heights());
}

void CanvasTab::reveal(ItemId item) {
    if (m_canvas->scene() && m_canvas->scene() == m_bench.planJob.scene())
        m_camera.reveal(m_canvas->scene()->boxOf(item));
}

}  // namespace stowage::ui
