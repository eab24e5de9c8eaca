#include "ui/allocator/run_job.h"

#include "ui/look/strings.h"

namespace stowage::ui {

namespace {

// A planner with buffers forms blocks of its own, which an allocator would never be asked for.
std::shared_ptr<const Problem> plainProblemOf(const ScenePtr& scene) {
    if (scene->solution().plan().traits.usesBuffers) {
        if (auto built = buildProblem(scene->problem().document))
            return std::make_shared<const Problem>(std::move(*built));
    }
    return {scene, &scene->problem()};
}

Result<ScenePtr> layoutBy(const AllocatorType& allocator, const std::shared_ptr<const Problem>& problem,
                          const Colouring& colouring, const std::stop_token& stop) {
    return solveTrial(problem, **findPlanner(allocator.planner), {.stop = stop}).map([&](Solution solution) {
        return std::make_shared<const Scene>(std::make_shared<const Solution>(std::move(solution)), colouring.wanted,
                                             colouring.key);
    });
}

}  // namespace

RunJob::RunJob(const Script& script, const PlanJob& planJob) : m_script(script), m_planJob(planJob) {
    connect(&planJob, &PlanJob::sceneChanged, this, &RunJob::runDocument);
}

void RunJob::setFollowsDocument(bool follows) {
    m_followsDocument = follows;
    follows ? runDocument() : rerun(Seek::BeforeRequest, 0);
}

void RunJob::rerun(Seek seek, std::size_t request) {
    m_followsDocument = false;
    m_followed.reset();
    m_jobs.cancel();
    const auto take = [=, this](const std::shared_ptr<const ScriptRun>& run) {
        m_run = run;
        m_problem.reset();
        m_blockRequests.clear();
        m_layout = nullptr;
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
    const ScenePtr scene = m_planJob.scene();
    if (m_followed && &m_followed->problem() == &scene->problem() &&
        m_followed->colouring().by == scene->colouring().by)
        return;
    m_followed = scene;
    m_jobs.cancel();
    setBusy(u"Running the document's tensors"_s);
    m_jobs.start([this, scene, allocator = allocatorTypeOf(m_script.config)](const Job& job) {
        const auto problem = plainProblemOf(scene);
        auto made = scriptOf(*problem, allocator);
        if (!made) {
            job.post([this, message = asSentence(uiText(made.error().message))] {
                setFollowsDocument(false);
                Q_EMIT failed(message);
            });
            return;
        }
        job.post([this, problem, blockRequests = std::move(made->blockRequests),
                  layout = layoutBy(allocator, problem, scene->colouring(), job.stop()),
                  run = runScript(std::move(made->script), job.stop())] {
            const bool continues = m_problem && m_problem->document.name == problem->document.name;
            m_run = run;
            m_problem = problem;
            m_blockRequests = blockRequests;
            m_layout = layout;
            setIdle();
            Q_EMIT runChanged(continues ? Seek::KeepPlace : Seek::BeforeRequest, 0);
        });
    });
}

}  // namespace stowage::ui
