#pragma once

#include "ui/canvas/figure.h"
#include "ui/canvas/plan_canvas.h"

class QComboBox;

namespace stowage::ui {

// The plan with its summary above, and the minimap and the legend below.
class PlanPage : public QWidget {
    Q_OBJECT

public:
    explicit PlanPage(Workbench& bench);

    PlanCanvas& canvas() const { return *m_canvas; }
    Camera& camera() { return m_camera; }

    // Also selects what is live there.
    void goToPeak();
    void reveal(ItemId item);

    // Of what is in view. There must be a scene.
    Figure figure(QSize size) const;

private:
    void showScene();
    void showColouring(const Colouring& colouring);

    Workbench& m_bench;
    Camera m_camera;
    PlanCanvas* m_canvas;
    QComboBox* m_colourBy;
    std::vector<ColourBy> m_offered;
};

}  // namespace stowage::ui
