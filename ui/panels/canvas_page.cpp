#include "ui/panels/canvas_page.h"

namespace stowage::ui {

void selectLiveAtPeak(Selection& selection, const Problem& problem) {
    std::vector<ItemId> live;
    for (const ItemId item : problem.items.ids()) {
        if (problem.items[item].size > 0 && problem.items[item].life.contains(problem.live.peakStep))
            live.push_back(item);
    }
    selection.setItems(problem, live);
}

CanvasPage::CanvasPage(Workbench& bench, PlanCanvas::Use use)
    : m_bench(bench), m_canvas(new PlanCanvas(bench, m_camera, bench.selection, use)) {
    setFocusProxy(m_canvas);
    connect(&bench.session, &Session::opened, this, [this] { m_camera.fit(); });
}

void CanvasPage::goToPeak() {
    const ScenePtr& scene = m_canvas->scene();
    if (!scene) return;
    selectLiveAtPeak(m_bench.selection, scene->problem());
    m_camera.goToStep(scene->problem().live.peakStep);
}

void CanvasPage::reveal(ItemId item) {
    if (m_canvas->scene() && m_canvas->scene() == m_bench.planning.scene())
        m_camera.reveal(m_canvas->scene()->boxOf(item));
}

}  // namespace stowage::ui
