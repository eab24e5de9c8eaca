#pragma once

#include "ui/tab/tab.h"

class QSplitter;
class QStackedWidget;
class QTabBar;

namespace stowage::ui {

class DimensionsPanel;
class FindBox;
class Inspector;
class LessonPanel;
class TablesPanel;
class Tutor;
class WhyPanel;

// The tabs, and the panels around whichever is in front: the sidebar, the tables, the explanations and the lesson.
class WindowBody : public QWidget {
    Q_OBJECT

public:
    explicit WindowBody(Workbench& bench);

    const std::vector<Tab*>& tabs() const { return m_tabs; }
    Tab& currentTab() const;
    // Brings the tab of this id to the front or, if there is none, the first tab.
    void showTab(std::string_view id);
    void focusTab() const { currentTab().setFocus(); }

    FindBox& findBox() const { return *m_find; }
    Tutor& tutor() const { return *m_tutor; }
    LessonPanel& lessonPanel() const { return *m_lesson; }

    void editInInspector(Field field);
    void editDimensions();
    void editStep();
    void rememberLayout() const;

signals:
    void switched();

private:
    QWidget* makeSidebar();
    QWidget* makeCentre();
    QWidget* makeExplanations();
    void showPanels();
    void connectParts();
    void revealColumn(int column, int width);

    Workbench& m_bench;
    Camera m_planCamera;
    std::vector<Tab*> m_tabs;
    DimensionsPanel* m_dimensions;
    Inspector* m_inspector;
    TablesPanel* m_tables;
    WhyPanel* m_why;
    Tutor* m_tutor;
    LessonPanel* m_lesson;
    FindBox* m_find;
    QTabBar* m_tabBar;
    QStackedWidget* m_tabStack;
    QStackedWidget* m_sidebarStack;
    QStackedWidget* m_tableStack;
    QSplitter* m_columns = nullptr;
    QSplitter* m_rows = nullptr;
    QSplitter* m_explanations = nullptr;
};

}  // namespace stowage::ui
