#pragma once

#include "core/explain/difference.h"
#include "ui/plan/canvas_page.h"
#include "ui/plan/change_table.h"

class QComboBox;
class QLabel;

namespace stowage::ui {

class FigureStrip;

// The current plan on the right, and on the left another planner's, another file's or the one from before the edits,
// on the same scales. What lies the same in both is faded. It works only while it is visible.
class ComparePage : public CanvasPage {
    Q_OBJECT

public:
    explicit ComparePage(Workbench& workbench);

    std::optional<Figure> figure(QSize size) const override;
    bool isReady() const { return m_difference && isCurrent(); }

    // For the window to place. It has rows where the two sides have different tensors.
    ChangeTable& changeTable() const { return *m_changeTable; }
    bool hasChanges() const;

signals:
    void compared();
    void failed(const QString& message);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    // A file that stands on the left.
    struct OtherFile {
        std::shared_ptr<const Problem> problem;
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
    void offerChoices();
    void planLeft();
    void compare();
    void present(const ScenePtr& left, const ScenePtr& right, const std::shared_ptr<const Difference>& difference);
    void mirrorSelection(bool toLeft);
    std::vector<ItemId> changedItems() const;

    Planning m_leftPlanning{Planning::Scope::ChosenPlanner};
    Selection m_leftSelection;
    PlanCanvas* m_left;
    QComboBox* m_leftChoice;
    QComboBox* m_rightChoice;
    FigureStrip* m_summary;
    QLabel* m_changes;
    std::shared_ptr<const Difference> m_difference;
    bool m_leftWasChosen = false;  // By the user; until then the page picks what is most telling.
    bool m_mirroring = false;
    ChangeTable* m_changeTable;
    OtherFile m_other;
    bool m_asksForLater = false;
    int m_chosenRow = 0;
    Loader m_loader;
    Jobs m_jobs{1, [this](const QString& message) { m_left->setPlaceholder(message); }};
};

}  // namespace stowage::ui
