#pragma once

#include "ui/plan/canvas_page.h"

class QComboBox;

namespace stowage::ui {

class ReplayBar;

// The plan to edit, with its summary above, and the minimap, the legend and the replay below.
class PlanPage : public CanvasPage {
    Q_OBJECT

public:
    explicit PlanPage(Workbench& workbench);

    std::optional<Figure> figure(QSize size) const override;
    QList<QAction*> replayCommands() const;
    void goToNextFailure();

private:
    void showScene();
    void fitWorld();
    void showColouring(const Colouring& colouring);

    QComboBox* m_colourBy;
    ReplayBar* m_replay;
    std::vector<ColourBy> m_offered;
};

}  // namespace stowage::ui
