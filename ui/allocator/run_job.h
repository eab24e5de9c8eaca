#pragma once

#include "core/explain/document_run.h"
#include "ui/document/plan_job.h"

namespace stowage::ui {

// Where a view should go when it is given a new run.
enum class Seek : std::uint8_t { KeepPlace, BeforeRequest, PlayRequest, FailureOrPeak };

// Up to this many requests, a run takes a few milliseconds and is made on the spot.
inline constexpr std::size_t shortScript = 3000;

// Makes the runs that are on show: those of the user's script or, on request, those of the open document's tensors.
class RunJob : public Activity {
    Q_OBJECT

public:
    // The document as the first allocator lays it out, and as the best planner does. Both come after the runs.
    struct Layouts {
        Result<ScenePtr> own;
        ScenePtr best;
    };

    RunJob(const Script& script, const PlanJob& planJob);

    // The first run is that of the chosen allocator, and the others are those beside it.
    const std::vector<RunPtr>& runs() const { return m_runs; }
    const RunPtr& run() const { return m_runs.front(); }

    // Runs the user's script again, and stops following the document.
    void rerun(Seek seek, std::size_t request);

    bool followsDocument() const { return m_documentSetup.has_value(); }
    // The document starts with the script's allocators, or with PyTorch's if it was recorded on a GPU.
    void setFollowsDocument(bool follows);
    // Lets the document make the requests of these allocators. The setup has no requests of its own.
    void followDocumentWith(Script setup, Seek seek);
    // Returns the allocators as the user has chosen them. Those of a document may leave their capacity open.
    const Script& setup() const { return m_documentSetup ? *m_documentSetup : m_script; }

    // These are empty unless the runs are a document's.
    const std::shared_ptr<const DocumentRun>& documentRun() const { return m_documentRun; }
    const Layouts& layouts() const { return m_layouts; }

    // The run of the user's script must finish, or the script could not be edited.
    bool canCancel() const override { return followsDocument(); }
    void cancel() override { setFollowsDocument(false); }

signals:
    void runChanged(stowage::ui::Seek seek, std::size_t request);
    void layoutsChanged();
    void failed(const QString& message);

private:
    void followScene();
    // This runs on a worker.
    void serveDocument(const Job& job, const ScenePtr& scene, const Script& setup, PlanContext context);
    void takeDocumentRun(const std::shared_ptr<const DocumentRun>& run);

    const Script& m_script;
    const PlanJob& m_planJob;
    std::optional<Script> m_documentSetup;
    Seek m_documentSeek = Seek::KeepPlace;
    std::vector<RunPtr> m_runs = runSideBySide(m_script);
    std::shared_ptr<const DocumentRun> m_documentRun;
    Layouts m_layouts;
    ScenePtr m_followed;  // The scene whose document is being run.
    Jobs m_jobs{2, [this](const QString& message) { Q_EMIT failed(message); }};
};

}  // namespace stowage::ui
