#include "ui/allocator/run_job.h"

#include "ui/look/strings.h"

namespace stowage::ui {

RunJob::RunJob(const Script& script, const PlanJob& planJob) : m_script(script), m_planJob(planJob) {
    connect(&planJob, &PlanJob::sceneChanged, this, &RunJob::runDocument);
}

void RunJob::setFollowsDocument(bool follows) {
    m_followsDocument = follows;
    follows ? runDocument() : rerun(Seek::BeforeRequest, 0);
}

void RunJob::rerun(Seek seek, std::size_t request) {
    m_followsDocument = false;
    m_jobs.cancel();
    const auto take = [=, this](const std::shared_ptr<const ScriptRun>& run) {
        m_run = run;
        m_problem.reset();
        m_blockRequests.clear();
        setIdle();
        Q_EMIT runChanged(seek, request);
    };
    if (m_script.requests.size() <= shortScript) {
        take(runScript(m_script));
        return;
    }
    setBusy(u"Running the script"_s);
    m_jobs.start([take, script = m_script](const Job& job) {
        job.post([take, run = runScript(script, job.stop())] { take(run); });
    });
}

void RunJob::runDocument() {
    if (!m_followsDocument || !m_planJob.sceneIsCurrent()) return;
    const std::shared_ptr<const Problem> problem(m_planJob.scene(), &m_planJob.scene()->problem());
    if (problem == m_problem) return;
    m_jobs.cancel();
    setBusy(u"Running the document's tensors"_s);
    m_jobs.start([this, problem, allocator = allocatorTypeOf(m_script.config)](const Job& job) {
        auto made = scriptOf(*problem, allocator);
        if (!made) {
            job.post([this, message = asSentence(uiText(made.error().message))] {
                setFollowsDocument(false);
                Q_EMIT failed(message);
            });
            return;
        }
        job.post([this, problem, blockRequests = std::move(made->blockRequests),
                  run = runScript(std::move(made->script), job.stop())] {
            const bool continues = m_problem && m_problem->document.name == problem->document.name;
            m_run = run;
            m_problem = problem;
            m_blockRequests = blockRequests;
            setIdle();
            Q_EMIT runChanged(continues ? Seek::KeepPlace : Seek::BeforeRequest, 0);
        });
    });
}

}  // namespace stowage::ui
