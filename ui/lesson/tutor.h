#pragma once

#include "core/lesson/marking.h"
#include "ui/document/workbench.h"

namespace stowage::ui {

// Leads through a lesson: opens what each page wants in the real workbench, and follows what the learner does there.
// Turning a page gives up the edits, so the lesson ends as soon as another file is opened.
class Tutor : public QObject {
    Q_OBJECT

public:
    // The words of a page, with the figures as they are now.
    struct Reading {
        QString text;
        QString task;
        QString verdict;
        bool done = false;
    };

    explicit Tutor(Workbench& bench);

    // The workbench must hold no unsaved work.
    void start(Lesson lesson, const QString& path);
    void turnTo(std::size_t page);
    void startOver() { reopen(m_page); }
    void end();

    const std::optional<Lesson>& lesson() const { return m_lesson; }
    std::size_t page() const { return m_page; }
    const Reading& reading() const { return m_reading; }

signals:
    void changed();
    void viewRequested(stowage::View view);
    // Turning the page would give up edits to a file that the learner has saved. It waits until `proceed` is called.
    void aboutToDiscard(const std::function<void()>& proceed);
    void failed(const QString& message);

private:
    std::size_t openerOf(std::size_t page) const;
    Result<LoadedFile> load(const LessonPage& page) const;
    void reopen(std::size_t page);
    void open(std::size_t page, bool afresh);
    void read();

    Workbench& m_bench;
    std::optional<Lesson> m_lesson;
    QString m_path;
    std::size_t m_page = 0;
    BuddyScript m_givenScript;
    Reading m_reading;
    bool m_opening = false;
};

}  // namespace stowage::ui
