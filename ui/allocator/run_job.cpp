#include "ui/allocator/run_job.h"

#include "core/alloc/pytorch/caching_rules.h"
#include "core/trace/recorded_workload.h"
#include "ui/document/background_free.h"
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

ScenePtr sceneColouredLike(const Scene& model, Solution solution) {
    const auto shared = std::make_shared<const Solution>(std::move(solution));
    return withBackgroundFree(std::make_shared<const Scene>(shared, model.colouring().wanted, model.colouring().key));
}

Script firstSetupFor(const Document& document, const Script& script) {
    if (const TracedDevice* device = deviceOfMostInterest(document); device && isCudaDevice(*device))
        return {{.type = &pytorchType, .conf = CachingRules(*document.trace).conf()}};
    Script setup{script.config, {}, script.beside};
    setup.config.capacity.reset();
    setup.config.holes.clear();
    for (AllocatorConfig& config : setup.beside) config.capacity.reset();
    return setup;
}

}  // namespace

RunJob::RunJob(const Script& script, const PlanJob& planJob) : m_script(script), m_planJob(planJob) {
    connect(&planJob, &PlanJob::sceneChanged, this, &RunJob::followScene);
}

void RunJob::setFollowsDocument(bool follows) {
    if (!follows) {
        rerun(Seek::BeforeRequest, 0);
        return;
    }
    followDocumentWith(firstSetupFor(m_planJob.document(), m_script), Seek::BeforeRequest);
}

void RunJob::followDocumentWith(Script setup, Seek seek) {
    m_documentSetup = std::move(setup);
    m_documentSeek = seek;
    m_followed.reset();
    followScene();
}

void RunJob::rerun(Seek seek, std::size_t request) {
    m_documentSetup.reset();
    m_followed.reset();
    m_jobs.cancel();
    const auto take = [=, this](const std::vector<RunPtr>& runs) {
        m_runs = runs;
        m_documentRun.reset();
        m_layouts = {};
        setIdle();
        Q_EMIT runChanged(seek, request);
    };
    if (m_script.requests.size() <= shortScript) {
        take(runSideBySide(m_script));
        return;
    }
    setBusy(u"Running the script"_s);
    m_jobs.start([take, script = m_script](const Job& job) {
        job.post([take, runs = runSideBySide(script, job.stop())] { take(runs); });
    });
}

void RunJob::followScene() {
    if (!m_documentSetup || !m_planJob.sceneIsCurrent()) return;
    const ScenePtr scene = m_planJob.scene();
    if (m_followed && &m_followed->problem() == &scene->problem() &&
        m_followed->colouring().by == scene->colouring().by)
        return;
    m_followed = scene;
    m_jobs.cancel();
    setBusy(u"Running the document's tensors"_s);
    m_jobs.start([this, scene, setup = *m_documentSetup, context = m_planJob.context()](const Job& job) {
        serveDocument(job, scene, setup, context);
    });
}

void RunJob::serveDocument(const Job& job, const ScenePtr& scene, const Script& setup, PlanContext context) {
    auto made = runDocument(plainProblemOf(scene), setup, job.stop());
    if (!made) {
        job.post([this, message = asSentence(uiText(made.error().message))] {
            setFollowsDocument(false);
            Q_EMIT failed(message);
        });
        return;
    }
    const auto run = withBackgroundFree(std::make_shared<const DocumentRun>(std::move(*made)));
    job.post([this, run] { takeDocumentRun(run); });

    const auto draw = [&](Solution solution) { return sceneColouredLike(*scene, std::move(solution)); };
    Layouts layouts{layoutOf(*run).map(draw)};
    context.stop = job.stop();
    if (layouts.own) layouts.best = solveTrial(run->problem, defaultPlanner(), context).map(draw).value_or(nullptr);
    job.post([this, layouts] {
        m_layouts = layouts;
        setIdle();
        Q_EMIT layoutsChanged();
    });
}

void RunJob::takeDocumentRun(const std::shared_ptr<const DocumentRun>& run) {
    const bool isOtherDocument = m_documentRun && m_documentRun->problem->document.name != run->problem->document.name;
    const Seek seek = std::exchange(m_documentSeek, Seek::KeepPlace);
    m_runs = run->runs;
    m_documentRun = run;
    m_layouts = {};
    Q_EMIT runChanged(isOtherDocument && seek == Seek::KeepPlace ? Seek::BeforeRequest : seek, 0);
}

}  // namespace stowage::ui
