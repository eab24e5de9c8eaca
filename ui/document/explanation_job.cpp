#include "ui/document/explanation_job.h"

namespace stowage::ui {
namespace {

// Returns the blocks that split the free space, the worst first.
std::vector<LiveGroup> splittersOf(const Problem& problem, const Explanation& explanation) {
    std::map<BlockId, LiveBlock> live;
    for (const LiveBlock& each : explanation.live) live[each.block] = each;
    std::vector<LiveGroup> groups;
    groups.reserve(explanation.allocator->splitters.size());
    for (const BlockId block : explanation.allocator->splitters)
        groups.push_back(groupLiveBlocks(problem, std::array{live[block]}, GroupBy::Tensor).front());
    return groups;
}

StepReport reportOn(const ScenePtr& scene, Step step, std::optional<Listing> wanted, const StepReport* earlier) {
    const Problem& problem = scene->problem();
    StepReport report{.scene = scene, .explanation = explain(scene->solution(), step), .offered = {GroupBy::Tensor}};
    const Explanation& explanation = report.explanation;
    report.overview = earlier && &earlier->scene->problem() == &problem ? earlier->overview : overviewOf(problem);

    for (const GroupBy by : {GroupBy::OpType, GroupBy::Module, GroupBy::Source, GroupBy::Category}) {
        if (anyHasGroup(problem, by)) report.offered.emplace_back(by);
    }
    report.listing = showsTraining(*problem.document.trace) ? GroupBy::Category : usualGroupingOf(problem);
    if (explanation.allocator && !explanation.allocator->splitters.empty()) {
        report.offered.emplace_back();
        if (explanation.failure && explanation.diagnosis->cause == Diagnosis::Cause::Fragmentation)
            report.listing.reset();
    }
    if (wanted && std::ranges::count(report.offered, *wanted) > 0) report.listing = *wanted;
    report.groups = report.listing ? groupLiveBlocks(problem, explanation.live, *report.listing)
                                   : splittersOf(problem, explanation);
    return report;
}

}  // namespace

ExplanationJob::ExplanationJob(const Session& session, const PlanJob& planJob) : m_planJob(planJob) {
    connect(&planJob, &PlanJob::sceneChanged, this, &ExplanationJob::takeScene);
    connect(&session, &Session::opened, this, [this] {
        m_chosenListing.reset();
        m_justOpened = true;
    });
}

void ExplanationJob::setStep(std::optional<Step> step) {
    if (std::exchange(m_step, step) == step) return;
    restart();
    Q_EMIT moved();
}

Step ExplanationJob::stepIn(const Problem& problem) const {
    return m_step && plannedSteps(problem).contains(*m_step) ? *m_step : problem.live.peakStep;
}

void ExplanationJob::setListing(Listing listing) {
    m_chosenListing = listing;
    restart();
}

void ExplanationJob::takeScene() {
    const ScenePtr& scene = m_planJob.scene();
    if (!scene) {
        restart();
        return;
    }
    const auto& pool = scene->problem().document.options.pool;
    if (std::exchange(m_justOpened, false) || pool != m_pool)
        m_step = scene->failures().empty() ? std::nullopt : std::optional(scene->failures().front().request->step);
    m_pool = pool;
    m_jobs.cancel();
    m_busy = true;
    m_delay.startUnlessActive();
}

void ExplanationJob::restart() {
    m_delay.stop();
    m_jobs.cancel();
    const ScenePtr& scene = m_planJob.scene();
    if (!scene) {
        take(nullptr);
        return;
    }
    m_busy = true;
    m_jobs.start(
        [this, scene, step = stepIn(scene->problem()), wanted = m_chosenListing, earlier = m_report](const Job& job) {
            job.post([this, report = std::make_shared<const StepReport>(reportOn(scene, step, wanted, earlier.get()))] {
                take(report);
            });
        });
}

void ExplanationJob::take(std::shared_ptr<const StepReport> report) {
    m_report = std::move(report);
    m_busy = false;
    Q_EMIT reportChanged();
}

}  // namespace stowage::ui
