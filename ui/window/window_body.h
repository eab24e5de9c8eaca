#pragma once

#include "ui/panels/verdict_bar.h"
#include "ui/tab/tab.h"

class QMenu;
class QSplitter;
class QStackedWidget;
class QTabBar;

namespace stowage::ui {

class FindBox;
class LessonPanel;
class OptionControls;
class SidePanel;
class TablesPanel;
class Tutor;

// The tabs, and what stands around the one in front: the options, the verdict, the table, the side panel and the
// lesson.
class WindowBody : public QWidget {
    Q_OBJECT

public:
    // The menu is that of the Export button.
    WindowBody(Workbench& bench, QMenu* exportMenu);

    const std::vector<Tab*>& tabs() const { return m_tabs; }
    Tab& currentTab() const;
    std::string_view currentTabId() const;
    // Brings the tab of this id to the front or, if there is none, the first tab.
    void showTab(std::string_view id);
    void focusTab() const { currentTab().setFocus(); }

    // The caller lays out the box, and offers the two commands, which fold the table and the side panel.
    FindBox& findBox() const { return *m_find; }
    QList<QAction*> panelCommands() const { return {m_showTable, m_showDetails}; }
    Tutor& tutor() const { return *m_tutor; }
    LessonPanel& lessonPanel() const { return *m_lesson; }

    void editInInspector(Field field);
    void editDimensions();
    void editStep();
    void rememberLayout() const;

signals:
    void switched();
    void exportRequested();

protected:
    void showEvent(QShowEvent* event) override;

private:
    void layOut(QMenu* exportMenu);
    void connectParts();
    void offerTabs();
    void showPanels();
    void takeNextAction(NextAction action);
    // Unfolds the side panel.
    SidePanel& details();

    Workbench& m_bench;
    Camera m_planCamera;
    std::vector<Tab*> m_tabs;
    OptionControls* m_options;
    VerdictBar* m_verdict;
    TablesPanel* m_tables;
    SidePanel* m_details;
    Tutor* m_tutor;
    LessonPanel* m_lesson;
    FindBox* m_find;
    QTabBar* m_tabBar;
    QStackedWidget* m_tabStack;
    QStackedWidget* m_sidebarStack;
    QStackedWidget* m_tableStack;
    QAction* m_showTable;
    QAction* m_showDetails;
    QSplitter* m_columns = nullptr;
    QSplitter* m_rows = nullptr;
    // The user folds the table of tensors and a tab's own table separately.
    bool m_wantsTensorTable = false;
    bool m_wantsOwnTable = true;
    bool m_wasShown = false;
};

}  // namespace stowage::ui
