#pragma once

#include "core/lesson/lesson.h"
#include "ui/plan/canvas_tab.h"

namespace stowage::ui {

class ReplayBar;

// The plan to edit, with the minimap, the legend and the replay below.
class PlanTab : public CanvasTab {
    Q_OBJECT

public:
    explicit PlanTab(const TabContext& context);

    TabParts parts() override;
    std::optional<Figure> figure(const FigureStyle& style) const override;
    void startReplay() override;
    void showPage(const LessonPage& page) override;
    void resume(const PageWork& work) override;
    void describeLearner(LearnerState& learner) const override;

private:
    void replayGreedyPlanner();
    void exportSeries();
    void startWhatIsPending();
    Figure figureWith(const PaintOptions& options, const Camera& view, const FigureStyle& style) const;
    void goToNextFailure();
    void showScene();
    void fitWorld();

    ReplayBar* m_replay;
    QAction* m_nextFailure;
    QAction* m_replayGreedy;
    QAction* m_exportSeries;
    // These wait for the plan.
    bool m_startsReplay = false;
    std::optional<Guesses> m_guessesToResume;
};

}  // namespace stowage::ui
