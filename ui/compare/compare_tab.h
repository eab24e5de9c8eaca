#pragma once

#include "core/explain/difference.h"
#include "ui/compare/change_table.h"
#include "ui/plan/canvas_tab.h"

class QComboBox;
class QLabel;

namespace stowage::ui {

class MetricStrip;
class ReplayBar;

// Shows the current plan on the right, and on the left another planner's, another file's or the one from before the
// edits, on the same scales. What lies the same in both is faded. Both can be replayed in step. It works only while it
// is visible.
class CompareTab : public CanvasTab {
    Q_OBJECT

public:
    explicit CompareTab(const TabContext& context);

    TabParts parts() override;
    std::optional<Figure> figure(const FigureStyle& style) const override;
    QString whyNoFigure() const override { return m_leftFailure; }
    bool isReady() const { return m_difference && isCurrent(); }

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    // A file that stands on the left.
    struct OtherFile {
        ProblemPtr problem;
        bool isLater = false;
    };

    void chooseLeft(int row);
    void takeOtherFile(const LoadedFile& file);
    bool comparesWithFile() const;
    bool comparesRuns() const;
    bool leftIsLater() const { return comparesWithFile() && m_other.isLater; }
    void showSummary(const Scene& left, const Scene& right);
    bool isCurrent() const;
    bool comparesWithOriginal() const;
    void listChoices();
    void offerChoices();
    void planLeft();
    void compare();
    void present(const ScenePtr& left, const ScenePtr& right, const std::shared_ptr<const Difference>& difference);
    void fadeWhatIsAlike();
    void mirrorSelection(bool toLeft);
    std::vector<ItemId> changedItems() const;

    PlanJob m_leftPlanning{PlanJob::Scope::ChosenPlanner};
    Selection m_leftSelection;
    PlanCanvas* m_left;
    QComboBox* m_leftChoice;
    QComboBox* m_rightChoice;
    MetricStrip* m_summary;
    QLabel* m_changes;
    ReplayBar* m_replay;
    std::shared_ptr<const Difference> m_difference;
    bool m_leftWasChosen = false;  // Until the user chooses the left side, the tab picks the greatest contrast.
    bool m_mirroring = false;
    ChangeTable* m_changeTable;
    std::vector<Change> m_categoryChanges;
    QString m_leftFailure;
    std::vector<const Planner*> m_listed;  // The planners in the list of choices.
    OtherFile m_other;
    bool m_asksForLater = false;
    int m_chosenRow = 0;
    Loader m_loader;
    Jobs m_jobs{1, [this](const QString& message) { m_left->setPlaceholder(message); }};
};

}  // namespace stowage::ui
