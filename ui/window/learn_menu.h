#pragma once

#include "ui/lesson/page_author.h"

#include <QMenu>

namespace stowage {
struct Exercise;
}

namespace stowage::ui {

class FigureSetup;
class Saver;
class WindowBody;

// Returns the paths of the built-in lessons, in the order of their names.
QStringList builtInLessons();

// Offers the lessons, fresh exercises, saving a learner's progress, and making a lesson from what is on show.
class LearnMenu : public QMenu {
    Q_OBJECT

public:
    LearnMenu(Workbench& bench, WindowBody& body, Saver& saver, const FigureSetup& figureSetup, QWidget* window);

    const QList<QAction*>& lessons() const { return m_lessons; }

signals:
    void reported(const QString& message);
    void failed(const QString& message);

private:
    void askForExercise();
    void saveExercise(const Exercise& exercise);
    void saveProgress();
    void addPage();

    Workbench& m_bench;
    WindowBody& m_body;
    Saver& m_saver;
    const FigureSetup& m_figureSetup;
    PageAuthor m_author;
    QList<QAction*> m_lessons;
};

}  // namespace stowage::ui
