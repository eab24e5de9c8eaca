#pragma once

#include "core/lesson/marking.h"
#include "ui/tab/tab.h"

namespace stowage::ui {

// Leads through a lesson: opens what each page wants in the real workbench, and follows what the learner does there.
// It keeps what they have made of each page with a task. The lesson ends as soon as another file is opened.
class Tutor : public QObject {
    Q_OBJECT

public:
    // The words of a page, with the placeholders filled in.
    struct PageText {
        QString text;
        QString task;
        QString verdict;
        bool done = false;
    };

    Tutor(Workbench& bench, std::vector<Tab*> tabs);

    // The workbench must hold no unsaved work.
    void start(Lesson lesson, const QString& path);
    void turnTo(std::size_t page);
    void startOver();
    void end();
    // Writes the lesson with the learner's work in it, to be taken up again or handed in.
    Status saveProgress(const QString& path);

    const std::optional<Lesson>& lesson() const { return m_lesson; }
    std::size_t page() const { return m_page; }
    const PageText& pageText() const { return m_pageText; }

signals:
    void started();
    void changed();
    void tabRequested(const std::string& id);  // The id is empty if the page names no tab.
    // Turning the page would give up edits to a file that the learner has saved. It waits until `proceed` is called.
    void aboutToDiscard(const std::function<void()>& proceed);
    void failed(const QString& message);

private:
    std::size_t openingPageOf(std::size_t page) const { return m_lesson->openingPageOf(page); }
    void recordWork();
    Status restoreWork(const PageWork& work);
    Result<LoadedFile> load(const LessonPage& page) const;
    void reopen(std::size_t page);
    void open(std::size_t page, bool reloads);
    void showEndOfScript();
    void planAsOpened();
    std::optional<LearnerState> stateAsOpened() const;
    void refresh();

    Workbench& m_bench;
    std::vector<Tab*> m_tabs;
    std::optional<Lesson> m_lesson;
    QString m_path;
    std::size_t m_page = 0;
    Script m_givenScript;
    bool m_showsScript = false;
    // These two exist only if the lesson quotes figures of a file as it was opened.
    PlanJob m_openedPlanning;
    std::shared_ptr<const ScriptRun> m_openedRun;
    std::optional<Step> m_stepToShow;  // The page's step, until there is a plan to show it in.
    PageText m_pageText;
    bool m_opening = false;
};

}  // namespace stowage::ui
