#include "ui/document/plan_job.h"

#include "ui/document/background_free.h"
#include "ui/look/strings.h"

namespace stowage::ui {
namespace {

std::shared_ptr<const Solution> shared(Solution solution) {
    return withBackgroundFree(std::make_shared<const Solution>(std::move(solution)));
}

ScenePtr sceneOf(std::shared_ptr<const Solution> solution, ColourBy colourBy, const ColourKey& key) {
    return withBackgroundFree(std::make_shared<const Scene>(std::move(solution), colourBy, key));
}

}  // namespace

void PlanJob::follow(const Document& document, std::shared_ptr<const Problem> built) {
    m_document = document;
    if (!m_problem || !equalButForPlanner(m_problem->document, document)) {
        m_problem = std::move(built);
        m_outcomes.clear();
        for (PlannerSummary& summary : m_summaries) summary.current = false;
    }
    restart(nextRequest());
    m_summariesDelay.startUnlessActive();
    if (sceneIsCurrent()) m_lagDelay.start();
    m_sceneState = SceneState::Stale;
    if (isLagging()) Q_EMIT sceneChanged();
}

void PlanJob::clear() {
    cancel();
    freeInBackground(std::make_shared<Document>(std::exchange(m_document, {})));
    m_problem.reset();
    m_outcomes.clear();
    m_summaries.clear();
    m_chosen = nullptr;
    m_colourKey = {};
    Q_EMIT summariesChanged();
    takeScene(nullptr, SceneState::Stale);
}

void PlanJob::setColourBy(ColourBy by) {
    m_colourBy = by;
    recolour();
}

// A search that is under way goes on.
void PlanJob::recolour() {
    if (!m_scene || m_colourWork || m_scene->colouring().wanted == m_colourBy) return;
    setWork(m_colourWork, Work{u"Colouring"_s});
    m_jobs.start([this, before = m_scene](const Job& job) {
        job.post(
            [this, before, after = withBackgroundFree(std::make_shared<const Scene>(before->recoloured(m_colourBy)))] {
                if (m_scene == before) {
                    m_scene = after;
                    m_colourKey = after->colouring().key;
                    Q_EMIT sceneChanged();
                }
                setWork(m_colourWork, {});
                recolour();
            });
    });
}

void PlanJob::resetColours(const Document& next) {
    const auto goesBySource = [](const Document& document) {
        const Capabilities capabilities = capabilitiesOf(document);
        return capabilities.hasTrace || capabilities.isCompilerDump;
    };
    if (goesBySource(next)) {
        m_colourBy = showsTraining(*next.trace) ? ColourBy::Category : ColourBy::Source;
    } else if (goesBySource(m_document)) {
        m_colourBy = ColourBy::OpType;
    }
}

void PlanJob::cancel() {
    m_interrupted = isBusy();
    cancelJobs();
    setWork(m_chosenWork, {});
}

void PlanJob::stopSearch() {
    if (isSearching()) *m_finishNow = true;
}

bool PlanJob::canSearchLonger() const {
    if (m_chosenWork || !sceneIsFinal() || !m_scene->solution().planner().traits.searches) return false;
    return m_scene->solution().lowerBound().value_or(maxBytes) < m_scene->solution().total();
}

void PlanJob::searchLonger() {
    constexpr double timesLonger = 15;
    if (!canSearchLonger()) return;
    Request request = nextRequest();
    request.start = *request.known.at(m_chosen);
    request.known.erase(m_chosen);
    ++m_longerSearches;
    SearchOptions& search = request.context.search;
    search = {
        .seed = search.seed + m_longerSearches, .effort = timesLonger * search.effort, .timeLimit = search.timeLimit};
    restart(std::move(request));
}

PlanJob::Request PlanJob::nextRequest() {
    m_finishNow = std::make_shared<std::atomic<bool>>();
    return {m_document, m_problem, m_outcomes, m_context, m_finishNow, m_colourKey};
}

void PlanJob::restart(Request request) {
    m_interrupted = false;
    m_comparing = false;
    cancelJobs();
    setWork(m_chosenWork, Work{u"Planning"_s});
    m_jobs.start([this, request = std::move(request)](const Job& job) {
        planChosen(job, request);
        job.post([this] { setWork(m_chosenWork, {}); });
    });
}

void PlanJob::cancelJobs() {
    m_jobs.cancel();
    m_otherWork.reset();
    m_colourWork.reset();
}

void PlanJob::setWork(std::optional<Work>& slot, std::optional<Work> work) {
    slot = std::move(work);
    for (const auto& each : {m_chosenWork, m_otherWork, m_colourWork}) {
        if (!each) continue;
        setBusy(each->description, each->fraction);
        return;
    }
    if (m_summariesDelay.isActive()) {
        m_summariesDelay.stop();
        Q_EMIT summariesChanged();
    }
    setIdle();
}

void PlanJob::planChosen(const Job& job, Request request) {
    if (!request.problem) {
        auto built = buildProblem(request.document);
        if (!built) {
            job.post([this, message = uiText(built.error().message)] {
                setWork(m_chosenWork, {});
                Q_EMIT documentInvalid(message);
            });
            return;
        }
        request.problem = withBackgroundFree(std::make_shared<const Problem>(std::move(*built)));
    }
    const auto chosen = choosePlanner(*request.problem, request.document.options.planner);
    if (!chosen) {
        job.post([this, message = uiText(chosen.error().message)] { Q_EMIT failed(message); });
        return;
    }
    const Planner* planner = *chosen;
    job.post([=, this, problem = request.problem, offered = plannersFor(*request.problem)] {
        takeProblem(problem, offered, planner);
    });
    const auto known = request.known.find(planner);
    const Outcome outcome = known != request.known.end() ? known->second : runChosen(job, request, *planner);
    if (job.stop().stop_requested()) return;
    job.post([=, this, scene = outcome ? sceneOf(*outcome, m_colourBy, request.colourKey) : nullptr] {
        takeOutcome(planner, outcome);
        if (scene) takeScene(scene, SceneState::Final);
        if (!scene) Q_EMIT failed(asSentence(uiText(outcome.error().message)));
        compareOthers();
    });
}

PlanJob::Outcome PlanJob::runChosen(const Job& job, const Request& request, const Planner& planner) {
    const auto report = [&](const Work& work) { job.post([=, this] { setWork(m_chosenWork, work); }); };
    const QString description = uiText("Planning with {}", planner.title);
    report({description});
    PlanContext context = request.context;
    context.stop = job.stop();
    context.search.finishNow = request.finishNow.get();
    if (request.start) context.search.start = &request.start->plan();
    context.onProgress = [&](double fraction) { report({description, fraction}); };
    context.onSearch = [&, reportedAt = -1.0](const SearchProgress& progress) mutable {
        if (progress.fraction - reportedAt < 0.01) return;
        reportedAt = progress.fraction;
        report({uiText("{} above the bound; searching", formatPercent(progress.total - progress.bound, progress.bound)),
                progress.fraction});
    };
    context.onInterim = [&](const Plan& plan) {
        const auto interim = Solution::verified(request.problem, planner, plan).map(shared).value_or(nullptr);
        if (!interim) return;
        job.post([this, &planner, interim, scene = sceneOf(interim, m_colourBy, request.colourKey)] {
            updateSummary(&planner, interim);
            takeScene(scene, SceneState::Interim);
            compareOthers();
        });
    };
    return solve(request.problem, planner, context).map(shared);
}

void PlanJob::compareOthers() {
    if (m_scope == Scope::ChosenPlanner || !m_chosenWork || std::exchange(m_comparing, true)) return;
    std::vector<const Planner*> queue;
    for (const PlannerSummary& summary : m_summaries) {
        if (summary.planner != m_chosen && !m_outcomes.contains(summary.planner)) queue.push_back(summary.planner);
    }
    // Planners that can take long must not hold up the rest.
    std::ranges::stable_sort(queue, {},
                             [](const Planner* planner) { return planner->traits.isSlow || planner->traits.searches; });
    setWork(m_otherWork, Work{u"Comparing"_s});
    m_jobs.start([this, queue, request = Request{.problem = m_problem, .context = m_context}](const Job& job) {
        planOthers(job, request, queue);
        job.post([this] { setWork(m_otherWork, {}); });
    });
}

void PlanJob::planOthers(const Job& job, const Request& request, std::span<const Planner* const> queue) {
    for (const Planner* planner : queue) {
        if (job.stop().stop_requested()) return;
        PlanContext context = request.context;
        context.stop = job.stop();
        const auto report = [&](std::optional<double> fraction) {
            job.post([=, this] { setWork(m_otherWork, Work{uiText("Comparing with {}", planner->title), fraction}); });
        };
        report({});
        context.onProgress = report;
        job.post([=, this, outcome = solve(request.problem, *planner, context).map(shared)] {
            takeOutcome(planner, outcome);
        });
    }
}

void PlanJob::takeProblem(const std::shared_ptr<const Problem>& problem, const std::vector<const Planner*>& offered,
                          const Planner* chosen) {
    const bool listChanged =
        chosen != m_chosen || !std::ranges::equal(offered, m_summaries, {}, {}, &PlannerSummary::planner);
    m_problem = problem;
    m_chosen = chosen;
    m_lowerBound = memoryFor(*problem, lowerBoundOf(*problem));
    std::vector<PlannerSummary> summaries;
    for (const Planner* planner : offered) {
        const auto earlier = std::ranges::find(m_summaries, planner, &PlannerSummary::planner);
        summaries.push_back(earlier == m_summaries.end() ? PlannerSummary{.planner = planner} : *earlier);
    }
    m_summaries = std::move(summaries);
    if (listChanged) Q_EMIT summariesChanged();
}

void PlanJob::takeOutcome(const Planner* planner, const Outcome& outcome) {
    m_outcomes.insert_or_assign(planner, outcome);
    updateSummary(planner, outcome);
}

void PlanJob::updateSummary(const Planner* planner, const Outcome& outcome) {
    const auto summary = std::ranges::find(m_summaries, planner, &PlannerSummary::planner);
    if (summary == m_summaries.end()) return;
    *summary = {.planner = planner, .current = true};
    if (outcome) {
        const Solution& solution = **outcome;
        summary->total = footprintOf(solution);
        summary->claims = "Waste: " + describeWaste(solution);
        if (verdictOf(solution) != Verdict::NoCapacity) summary->claims += "\nCapacity: " + describeVerdict(solution);
        if (solution.plan().traits.usesBuffers) summary->buffers = solution.plan().arenas.size();
        summary->optimal = isOptimal(solution);
        summary->faulty = !solution.faults().empty();
        summary->exceeds = verdictOf(solution) == Verdict::Exceeds;
    } else {
        summary->error = outcome.error().message;
    }
    m_summariesDelay.startUnlessActive();
}

void PlanJob::takeScene(ScenePtr scene, SceneState state) {
    m_lagDelay.stop();
    m_scene = std::move(scene);
    if (m_scene) m_colourKey = m_scene->colouring().key;
    m_sceneState = state;
    Q_EMIT sceneChanged();
    recolour();
}

void PlanJob::reportFailure(const QString& message) {
    Q_EMIT failed(message);
    m_otherWork.reset();
    m_colourWork.reset();
    setWork(m_chosenWork, {});
}

}  // namespace stowage::ui
