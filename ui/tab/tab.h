#pragma once

#include "ui/canvas/camera.h"
#include "ui/canvas/figure.h"
#include "ui/document/workbench.h"
#include "ui/look/value_edit.h"

#include <QWidget>

namespace stowage {
struct LearnerState;
struct LessonPage;
}  // namespace stowage

namespace stowage::ui {

struct TabContext {
    Workbench& bench;
    Camera& planCamera;  // Other tabs use the plan's camera to stay at the same steps.
};

// What the window puts around a tab while that tab is in front.
struct TabParts {
    QWidget* sidebar = nullptr;      // Replaces the planners and the inspector. It must always be the same widget.
    QWidget* table = nullptr;        // Replaces the table of tensors.
    EditSession* session = nullptr;  // Replaces the document for New, Save, Undo and the window's title.
    bool showsTensors = true;        // Otherwise there is no table, no Find and no command that acts on tensors.
    bool showsExplanations = false;
    QList<QAction*> exportCommands;
    QList<QAction*> planCommands;
    QList<QAction*> viewCommands;  // These are offered whichever tab is in front.
};

// Figures that are exported as numbered files.
struct FigureSeries {
    QString title;
    std::string_view subject;  // What there is one figure of, such as "request".
    std::size_t count = 0;
    std::function<Figure(std::size_t index, QSize size)> figureAt;
};

// One page of the window, and all that the window knows of it. A new tab is a subclass and a row in tab_table.cpp.
class Tab : public QWidget {
    Q_OBJECT

public:
    virtual TabParts parts() { return {}; }

    virtual void fit() = 0;
    virtual void zoomBy(double factor) = 0;
    virtual void goToPeak() {}
    virtual void reveal(ItemId /*item*/) {}
    virtual void showRefusal(const Error& error) { showRefusalAt(this, rect().center(), error); }

    // Returns a figure of what is in view, if that is ready and up to date.
    virtual std::optional<Figure> figure(QSize size) const = 0;
    // Returns the reason if waiting will not bring a figure. The tab shows that reason itself.
    virtual QString whyNoFigure() const { return {}; }

    // Is called if the command line names both this tab and a file.
    virtual void launchWith(const LoadedFile& /*file*/) {}
    // Goes to the place that a page of a lesson speaks of.
    virtual void showPage(const LessonPage& /*page*/) {}
    // Adds what a lesson needs to know of this tab.
    virtual void describeLearner(LearnerState& /*learner*/) const {}

signals:
    void changed();  // parts() or describeLearner() may now give something else.
    void raiseRequested();
    void editRequested(stowage::ui::Field field);
    void exportRequested(const stowage::ui::FigureSeries& series);
    void failed(const QString& message);
};

}  // namespace stowage::ui
