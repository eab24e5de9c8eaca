#pragma once

#include "ui/lesson/tutor.h"

class QLabel;
class QMenu;
class QScrollArea;

namespace stowage::ui {

// Returns the paths of the built-in lessons, in the order of their names.
QStringList builtInLessons();

// Shows the current page of a lesson, its task, and the buttons that turn the page.
class LessonPanel : public QWidget {
    Q_OBJECT

public:
    explicit LessonPanel(Tutor& tutor);

    // The menu lists the built-in lessons, opens a teacher's own, and holds this panel's commands.
    QMenu* makeMenu(Workbench& bench, QWidget* window) const;

private:
    QList<QAction*> commands() const { return {m_back, m_next, m_restart, m_end}; }
    void refresh();

    Tutor& m_tutor;
    QLabel* m_title;
    QLabel* m_place;
    QLabel* m_text;
    QLabel* m_task;
    QLabel* m_verdict;
    QScrollArea* m_scroller;
    QAction* m_back;
    QAction* m_next;
    QAction* m_restart;
    QAction* m_end;
};

}  // namespace stowage::ui
