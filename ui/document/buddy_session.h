#pragma once

#include "core/alloc/buddy/problem_script.h"
#include "core/alloc/buddy/run.h"
#include "ui/document/planning.h"
#include "ui/document/session.h"

namespace stowage::ui {

// The user's buddy script with its history, and the run that is on show: that script's or, on request, the one that
// the open document drives. Long runs are made in the background.
class BuddySession : public Activity {
    Q_OBJECT

public:
    // Where a view should go in a new run.
    enum class Cue : std::uint8_t { Stay, Before, Play };

    BuddySession(Session& session, const Planning& planning);

    const std::shared_ptr<const BuddyRun>& run() const { return m_run; }
    const BuddyScript& script() const { return m_script; }
    QUndoStack& history() { return m_history; }
    const QString& path() const { return m_path; }
    QString name() const;
    bool canSaveInPlace() const;
    bool hasUnsavedWork() const { return !m_history.isClean(); }

    bool followsDocument() const { return m_followsDocument; }
    void setFollowsDocument(bool follows);

    // While the run is a document's: the problem, and what each request is in it. Otherwise null and empty.
    const std::shared_ptr<const Problem>& problem() const { return m_problem; }
    const std::vector<RuntimeRequest>& arrivals() const { return m_arrivals; }

    void open(BuddyScript script, const QString& path, bool isUnsaved = false);
    Status save(const QString& path);

    // Each is one undo step. While following a document, only the first is allowed, and it changes that document.
    Status configure(const BuddyConfig& config);
    Status append(const QString& exercise);
    Status rewrite(std::size_t request, const QString& text);
    Status remove(std::size_t first, std::size_t count);
    Status move(std::size_t request, int direction);

    // Frees an allocation right after a request, in place of any later free.
    Status freeAfter(std::size_t request, std::size_t allocation);

    // A script's own run must finish, or it could not be edited.
    bool canCancel() const override { return m_followsDocument; }
    void cancel() override { setFollowsDocument(false); }

signals:
    void runChanged(stowage::ui::BuddySession::Cue cue, std::size_t request);
    void opened();
    void saved();
    void failed(const QString& message);

private:
    // Replaces `count` requests from `first` on, and the configuration.
    struct Splice {
        std::size_t first = 0;
        std::size_t count = 0;
        std::vector<BuddyRequest> requests;
        std::optional<BuddyConfig> config;
    };
    class Command;

    static Splice apply(BuddyScript& script, Splice splice);
    Status checkEditable() const;
    Status performTyped(const QString& title, std::size_t first, std::size_t count, const QString& text);
    Status perform(const QString& title, Splice splice, Cue cue);
    void rerun(Cue cue, std::size_t request);
    void driveByDocument();

    Session& m_session;
    const Planning& m_planning;
    BuddyScript m_script;
    QString m_path;
    QUndoStack m_history;
    bool m_followsDocument = false;
    std::shared_ptr<const BuddyRun> m_run = std::make_shared<const BuddyRun>(m_script);
    std::shared_ptr<const Problem> m_problem;
    std::vector<RuntimeRequest> m_arrivals;
    Jobs m_jobs{2, [this](const QString& message) { Q_EMIT failed(message); }};
};

}  // namespace stowage::ui
