#pragma once

#include "ui/canvas/camera.h"
#include "ui/canvas/figure.h"
#include "ui/document/workbench.h"
#include "ui/look/value_edit.h"

#include <QWidget>

namespace stowage {
struct LearnerState;
struct LessonPage;
struct PageWork;
}  // namespace stowage

namespace stowage::ui {

struct TabContext {
    Workbench& bench;
    Camera& planCamera;  // Other tabs use the plan's camera to stay at the same steps.
};

// What the window puts around a tab while that tab is in front.
struct TabParts {
    QWidget* sidebar = nullptr;      // Stands to the left of the tab. It must always be the same widget.
    QWidget* table = nullptr;        // Replaces the table of tensors, and is shown unless the user folds it.
    EditSession* session = nullptr;  // Replaces the document for New, Save, Undo and the window's title.
    // Otherwise there is no table, no side panel, no Find, no option and no command that acts on tensors.
    bool showsTensors = true;
    bool showsVerdict = false;
    QString hint;  // The status bar shows this.
    QList<QAction*> exportCommands;
    QList<QAction*> planCommands;
    QList<QAction*> viewCommands;  // These are offered whichever tab is in front.
};

// Figures that are exported as numbered files.
struct FigureSeries {
    QString title;
    std::string_view subject;  // What there is one figure of, such as "request".
    std::size_t count = 0;
    std::function<Figure(std::size_t index, const FigureStyle&)> figureAt;
};

// One page of the window, and all that the window knows of it. A new tab is a subclass and a row in tab_table.cpp.
class Tab : public QWidget {
    Q_OBJECT

public:
    virtual TabParts parts() { return {}; }

    virtual void fit() = 0;
    virtual void zoomBy(double factor) = 0;
    virtual void goToPeak() {}
    virtual void startReplay() {}
    virtual void reveal(ItemId /*item*/) {}
    virtual void showRefusal(const Error& error) { showRefusalAt(this, rect().center(), error); }

    // Returns a figure of what is in view, if that is ready and up to date.
    virtual std::optional<Figure> figure(const FigureStyle& style) const = 0;
    // Returns the reason if waiting will not bring a figure. The tab shows that reason itself.
    virtual QString whyNoFigure() const { return {}; }

    // Is called if the command line names both this tab and a file.
    virtual void launchWith(const LoadedFile& /*file*/) {}
    // Goes to the place that a page of a lesson speaks of.
    virtual void showPage(const LessonPage& /*page*/) {}
    // Adds what a new page of a lesson needs to show this tab as it is now.
    virtual void describePage(LessonPage& /*page*/) const {}
    // Takes up the guesses that a learner had made on that page.
    virtual void resume(const PageWork& /*work*/) {}
    // Adds what a lesson needs to know of this tab.
    virtual void describeLearner(LearnerState& /*learner*/) const {}

signals:
    void changed();  // parts() or describeLearner() may now give something else.
    void raiseRequested();
    void editRequested(stowage::ui::Field field);
    void explanationRequested();
    void exportRequested(const stowage::ui::FigureSeries& series);
    void failed(const QString& message);
};

}  // namespace stowage::ui
