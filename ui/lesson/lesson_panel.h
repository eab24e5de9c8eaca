#pragma once

#include "ui/lesson/tutor.h"

class QLabel;
class QScrollArea;

namespace stowage::ui {

// Shows the current page of a lesson, its task, and the buttons that turn the page.
class LessonPanel : public QWidget {
    Q_OBJECT

public:
    explicit LessonPanel(Tutor& tutor);

    QList<QAction*> commands() const { return {m_back, m_next, m_restart, m_save, m_end}; }

signals:
    void saveRequested();

private:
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
    QAction* m_save;
    QAction* m_end;
};

}  // namespace stowage::ui
