#include "ui/panels/plan_page.h"

#include "ui/canvas/legend.h"
#include "ui/canvas/live_strip.h"
#include "ui/canvas/plan_figure.h"
#include "ui/look/widgets.h"
#include "ui/panels/summary_strip.h"

#include <QBoxLayout>
#include <QComboBox>

namespace stowage::ui {

PlanPage::PlanPage(Workbench& bench)
    : m_bench(bench), m_canvas(new PlanCanvas(bench, m_camera)), m_colourBy(makeComboBox(u"Colour by"_s)) {
    setKind(m_colourBy, u"flat"_s);
    setFocusProxy(m_canvas);
    auto* colours = new QHBoxLayout;
    colours->setContentsMargins(6, 0, 8, 0);
    colours->setSpacing(8);
    colours->addWidget(m_colourBy);
    colours->addWidget(new Legend(bench), 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(1);
    layout->addWidget(new SummaryStrip(bench));
    layout->addWidget(m_canvas, 1);
    layout->addWidget(new LiveStrip(bench, m_camera));
    layout->addLayout(colours);

    connect(m_colourBy, &QComboBox::activated, this, [this](int row) { m_bench.planning.setColourBy(m_offered[row]); });
    connect(&bench.planning, &Planning::sceneChanged, this, &PlanPage::showScene);
    for (const Activity* activity : std::initializer_list<const Activity*>{&bench.loader, &bench.planning}) {
        connect(activity, &Activity::progressed, this, [this] {
            if (!m_canvas->scene())
                m_canvas->setPlaceholder(
                    m_bench.isBusy() ? u"Working…"_s : u"There is no plan to show. Open a model, or drop one here."_s);
        });
    }
    showScene();
}

void PlanPage::showScene() {
    const ScenePtr& scene = m_bench.planning.scene();
    m_colourBy->setVisible(scene != nullptr);
    if (scene == m_canvas->scene()) return;
    m_canvas->setScene(scene);
    if (!scene) {
        m_camera.fit();
        return;
    }
    m_camera.setWorld(worldOf(std::array{scene.get()}));
    showColouring(scene->colouring());
}

void PlanPage::showColouring(const Colouring& colouring) {
    if (m_offered != colouring.offered) {
        m_offered = colouring.offered;
        m_colourBy->clear();
        for (const ColourBy by : m_offered) m_colourBy->addItem(shown("Colour by {}", colourByTitles[by]));
    }
    m_colourBy->setCurrentIndex(static_cast<int>(std::ranges::find(m_offered, colouring.by) - m_offered.begin()));
}

void PlanPage::goToPeak() {
    const ScenePtr& scene = m_canvas->scene();
    if (!scene) return;
    const Problem& problem = scene->problem();
    std::vector<ItemId> live;
    for (const ItemId item : problem.items.ids()) {
        if (problem.items[item].size > 0 && problem.items[item].life.contains(problem.live.peakStep))
            live.push_back(item);
    }
    m_bench.selection.setItems(problem, live);
    m_camera.goToStep(problem.live.peakStep);
}

void PlanPage::reveal(ItemId item) {
    m_camera.reveal(m_canvas->scene()->boxOf(item));
}

Figure PlanPage::figure(QSize size) const {
    return planFigure(m_canvas->scene(), m_camera, m_bench.theme(), size);
}

}  // namespace stowage::ui
