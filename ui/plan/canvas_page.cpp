#include "ui/plan/canvas_page.h"

namespace stowage::ui {

CanvasPage::CanvasPage(Workbench& bench, PlanCanvas::Use use)
    : m_bench(bench), m_canvas(new PlanCanvas(bench, m_camera, bench.selection, use)) {
    setFocusProxy(m_canvas);
    connect(&bench.session, &Session::opened, this, [this] { m_camera.fit(); });
}

void CanvasPage::goToPeak() {
    const ScenePtr& scene = m_canvas->scene();
    if (!scene) return;
    // Of a trace that would be thousands of blocks.
    if (!scene->problem().capabilities.hasTrace) m_bench.selection.setLiveAtPeak(scene->problem());
    m_bench.explaining.setStep(std::nullopt);
    m_camera.goToStep(scene->problem().live.peakStep);
}

void CanvasPage::fit() {
    m_camera.fit();
    if (const auto& range = m_bench.session.document().options.steps)
        m_camera.show(
            {static_cast<double>(range->first), std::min(static_cast<double>(range->last) + 1, m_camera.world().steps)},
            m_camera.heights());
}

void CanvasPage::reveal(ItemId item) {
    if (m_canvas->scene() && m_canvas->scene() == m_bench.planning.scene())
        m_camera.reveal(m_canvas->scene()->boxOf(item));
}

}  // namespace stowage::ui
