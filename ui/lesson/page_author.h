#pragma once

#include "core/lesson/lesson.h"
#include "ui/document/workbench.h"

namespace stowage::ui {

// Asks a teacher for the words of a page, and appends it to a lesson's file. Later pages go to the same file.
class PageAuthor : public QObject {
    Q_OBJECT

public:
    PageAuthor(QSettings& settings, QWidget* window) : m_settings(settings), m_window(window) {}

    // The scene is that of the page's document, and is null for a script. It decides which tasks are offered.
    void ask(const LessonPage& page, const ScenePtr& scene);

signals:
    void reported(const QString& message);

private:
    Status append(const LessonPage& page, const QString& title);

    QSettings& m_settings;
    QWidget* m_window;
    QString m_path;
    bool m_startsLesson = false;  // The teacher has agreed to replace whatever is at the path.
};

}  // namespace stowage::ui
