#pragma once

#include "core/alloc/run.h"
#include "ui/document/plan_job.h"

namespace stowage::ui {

// Where a view should go when it is given a new run.
enum class Seek : std::uint8_t { KeepPlace, BeforeRequest, PlayRequest };

// Up to this many requests, a run takes a few milliseconds and is made on the spot.
inline constexpr std::size_t shortScript = 3000;

// Makes the run that is on show: that of the user's script or, on request, that of the open document's tensors.
class RunJob : public Activity {
    Q_OBJECT

public:
    RunJob(const Script& script, const PlanJob& planJob);

    const std::shared_ptr<const ScriptRun>& run() const { return m_run; }

    // Runs the user's script again, and stops following the document.
    void rerun(Seek seek, std::size_t request);

    bool followsDocument() const { return m_followsDocument; }
    void setFollowsDocument(bool follows);

    // While the run is a document's, these give the problem and each request's block. Otherwise they are empty.
    const std::shared_ptr<const Problem>& problem() const { return m_problem; }
    const std::vector<BlockRequest>& blockRequests() const { return m_blockRequests; }
    // While the run is a document's, this is the layout that the allocator itself makes, or why there is none.
    const Result<ScenePtr>& layout() const { return m_layout; }

    // The run of the user's script must finish, or the script could not be edited.
    bool canCancel() const override { return m_followsDocument; }
    void cancel() override { setFollowsDocument(false); }

signals:
    void runChanged(stowage::ui::Seek seek, std::size_t request);
    void failed(const QString& message);

private:
    void runDocument();

    const Script& m_script;
    const PlanJob& m_planJob;
    bool m_followsDocument = false;
    std::shared_ptr<const ScriptRun> m_run = runScript(m_script);
    std::shared_ptr<const Problem> m_problem;
    std::vector<BlockRequest> m_blockRequests;
    Result<ScenePtr> m_layout;
    ScenePtr m_followed;  // The scene whose document is being run.
    Jobs m_jobs{2, [this](const QString& message) { Q_EMIT failed(message); }};
};

}  // namespace stowage::ui
