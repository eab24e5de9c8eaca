#pragma once

#include "ui/plan/canvas_tab.h"

class QComboBox;

namespace stowage::ui {

class ReplayBar;

// The plan to edit, with its summary above, and the minimap, the legend and the replay below.
class PlanTab : public CanvasTab {
    Q_OBJECT

public:
    explicit PlanTab(const TabContext& context);

    TabParts parts() override;
    std::optional<Figure> figure(QSize size) const override;

private:
    void goToNextFailure();
    void showScene();
    void fitWorld();
    void showColouring(const Colouring& colouring);

    QComboBox* m_colourBy;
    ReplayBar* m_replay;
    QAction* m_nextFailure;
    std::vector<ColourBy> m_offered;
};

}  // namespace stowage::ui
