#pragma once

#include "ui/lesson/tutor.h"

#include <QWidget>

class QLabel;
class QScrollArea;

namespace stowage::ui {

// The page of the lesson that is under way, its task, and the buttons that turn it.
class LessonPanel : public QWidget {
    Q_OBJECT

public:
    explicit LessonPanel(Tutor& tutor);

    // Back, next, start over and end.
    QList<QAction*> commands() const { return {m_back, m_next, m_restart, m_end}; }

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
    QAction* m_end;
};

}  // namespace stowage::ui
