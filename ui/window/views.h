#pragma once

#include "core/lesson/view.h"
#include "ui/document/workbench.h"

#include <QWidget>

class QSplitter;
class QStackedWidget;
class QTabBar;

namespace stowage::ui {

class BuddyPage;
class CanvasPage;
class ComparePage;
class DimensionsPanel;
class FindBox;
class GraphPage;
class Inspector;
class LessonPanel;
class Page;
class PlanPage;
class RequestPanel;
class TablesPanel;
class Tutor;
class WhyPanel;

// The body of the window: the tabs with their pages, the sidebar and the tables.
class Views : public QWidget {
    Q_OBJECT

public:
    explicit Views(Workbench& bench);

    View current() const;
    void setCurrent(View view);

    Page& page() const;
    CanvasPage& canvasPage() const;  // The one in front, or else the plan's.
    PlanPage& planPage() const { return *m_plan; }
    GraphPage& graphPage() const { return *m_graph; }
    BuddyPage& buddyPage() const { return *m_buddy; }
    FindBox& findBox() const { return *m_find; }
    Tutor& tutor() const { return *m_tutor; }
    LessonPanel& lessonPanel() const { return *m_lesson; }

    void focusPage() const;
    void editInInspector(Field field);
    void editDimensions();
    void editStep();
    void rememberLayout() const;

signals:
    void switched();
    void pageFailed(const QString& message);  // It has nothing to show, and says so itself.

private:
    QWidget* makeSidebar();
    QWidget* makeCentre();
    QWidget* makeExplanations();
    void showExplanations();
    void connectParts();
    void revealColumn(int column, int width);

    Workbench& m_bench;
    PlanPage* m_plan;
    ComparePage* m_compare;
    GraphPage* m_graph;
    BuddyPage* m_buddy;
    RequestPanel* m_requests;
    DimensionsPanel* m_dimensions;
    Inspector* m_inspector;
    TablesPanel* m_tables;
    WhyPanel* m_why;
    Tutor* m_tutor;
    LessonPanel* m_lesson;
    FindBox* m_find;
    QTabBar* m_tabs;
    QStackedWidget* m_pages;
    QStackedWidget* m_sidebars = nullptr;
    QSplitter* m_columns = nullptr;
    QSplitter* m_rows = nullptr;
    QSplitter* m_explanations = nullptr;
};

}  // namespace stowage::ui
