#pragma once

#include "ui/plan/canvas_tab.h"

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

    ReplayBar* m_replay;
    QAction* m_nextFailure;
};

}  // namespace stowage::ui
