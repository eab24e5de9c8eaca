#include "ui/panels/colour_box.h"

#include "ui/look/widgets.h"

#include <QComboBox>

namespace stowage::ui {

QComboBox* makeColourBox(Workbench& bench, const QString& verb) {
    QComboBox* box = makeComboBox(verb + u" by"_s);
    setKind(box, u"flat"_s);
    box->hide();
    const auto offered = std::make_shared<std::vector<ColourBy>>();
    QObject::connect(box, &QComboBox::activated, box,
                     [&bench, offered](int row) { bench.planJob.setColourBy((*offered)[row]); });
    QObject::connect(&bench.planJob, &PlanJob::sceneChanged, box, [&bench, box, offered, verb] {
        const ScenePtr& scene = bench.planJob.scene();
        box->setVisible(scene != nullptr);
        if (!scene) return;
        const Colouring& colouring = scene->colouring();
        if (std::exchange(*offered, colouring.offered) != colouring.offered) {
            box->clear();
            for (const ColourBy by : *offered) box->addItem(verb + uiText(" by {}", colourByTitles[by]));
        }
        box->setCurrentIndex(static_cast<int>(std::ranges::find(*offered, colouring.by) - offered->begin()));
    });
    return box;
}

}  // namespace stowage::ui
