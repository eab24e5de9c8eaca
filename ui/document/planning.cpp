#include "ui/document/planning.h"

#include "ui/look/strings.h"

namespace stowage::ui {
namespace {

std::shared_ptr<const Solution> shared(Solution solution) {
    return std::make_shared<const Solution>(std::move(solution));
}

}  // namespace
Planning::Planning(Scope scope) : m_scope(scope) {
    m_grace.setSingleShot(true);
    m_grace.setInterval(50);
    connect(&m_grace, &QTimer::timeout, this, &Planning::sceneChanged);
    m_standingsDelay.setSingleShot(true);
    m_standingsDelay.setInterval(50);
    connect(&m_standingsDelay, &QTimer::timeout, this, &Planning::standingsChanged);
}

// Totals come in quick succession, and redrawing for each would hold up the plan itself.
void Planning::announceStandingsSoon() {
    if (!m_standingsDelay.isActive()) m_standingsDelay.start();
}

void Planning::follow(const Document& document, std::shared_ptr<const Problem> built) {
    m_document = document;
    if (!m_problem || !equalButForPlanner(m_problem->document, document)) {
        m_problem = std::move(built);
        m_outcomes.clear();
        for (Standing& standing : m_standings) standing.current = false;
    }
    restart(nextOrder());
    announceStandingsSoon();
    if (sceneIsCurrent()) m_grace.start();
    m_sceneState = SceneState::Stale;
    if (isLagging()) Q_EMIT sceneChanged();
}

void Planning::clear() {
    cancel();
    m_problem.reset();
    m_standings.clear();
    m_chosen = nullptr;
    Q_EMIT standingsChanged();
    takeScene(nullptr, SceneState::Stale);
}

void Planning::setColourBy(ColourBy by) {
    m_colourBy = by;
    recolour();
}

// A search that is under way goes on.
void Planning::recolour() {
    if (!m_scene || m_colourWork || m_scene->colouring().wanted == m_colourBy) return;
    setWork(m_colourWork, Work{u"Colouring"_s});
    m_jobs.start([this, before = m_scene](const Job& job) {
        job.post([this, before, after = std::make_shared<const Scene>(before->recoloured(m_colourBy))] {
            if (m_scene == before) {
                m_scene = after;
                Q_EMIT sceneChanged();
            }
            setWork(m_colourWork, {});
            recolour();
        });
    });
}

void Planning::resetColours(const Document& next) {
    if (capabilitiesOf(next).hasTrace) {
        m_colourBy = ColourBy::Source;
    } else if (capabilitiesOf(m_document).hasTrace) {
        m_colourBy = ColourBy::OpType;
    }
}

void Planning::cancel() {
    m_interrupted = isBusy();
    dropWork();
    setWork(m_chosenWork, {});
}

void Planning::stopSearch() {
    if (isSearching()) *m_finishNow = true;
}

bool Planning::canSearchLonger() const {
    if (m_chosenWork || !sceneIsFinal() || !m_scene->solution().planner().traits.searches) return false;
    return m_scene->solution().lowerBound().value_or(maxBytes) < m_scene->solution().total();
}

void Planning::searchLonger() {
    constexpr double timesLonger = 15;
    if (!canSearchLonger()) return;
    Order order = nextOrder();
    order.start = *order.known.extract(m_chosen).mapped();
    SearchOptions& search = order.context.search;
    search = {
        .seed = search.seed + ++m_longerSearches, .effort = timesLonger * search.effort, .timeLimit = search.timeLimit};
    restart(std::move(order));
}

Planning::Order Planning::nextOrder() {
    m_finishNow = std::make_shared<std::atomic<bool>>();
    return {m_document, m_problem, m_outcomes, m_context, m_finishNow};
}

void Planning::restart(Order order) {
    m_interrupted = m_comparing = false;
    dropWork();
    setWork(m_chosenWork, Work{u"Planning"_s});
    m_jobs.start([this, order = std::move(order)](const Job& job) {
        planChosen(job, order);
        job.post([this] { setWork(m_chosenWork, {}); });
    });
}

void Planning::dropWork() {
    m_jobs.cancel();
    m_otherWork.reset();
    m_colourWork.reset();
}

void Planning::setWork(std::optional<Work>& slot, std::optional<Work> work) {
    slot = std::move(work);
    for (const auto& each : {m_chosenWork, m_otherWork, m_colourWork}) {
        if (!each) continue;
        setBusy(each->description, each->share);
        return;
    }
    if (m_standingsDelay.isActive()) {
        m_standingsDelay.stop();
        Q_EMIT standingsChanged();
    }
    setIdle();
}

void Planning::planChosen(const Job& job, Order order) {
    if (!order.problem) {
        auto built = buildProblem(order.document);
        if (!built) {
            job.post([this, message = shown(built.error().message)] {
                setWork(m_chosenWork, {});
                Q_EMIT documentUnsound(message);
            });
            return;
        }
        order.problem = std::make_shared<const Problem>(std::move(*built));
    }
    const auto chosen = choosePlanner(*order.problem, order.document.options.planner);
    if (!chosen) {
        job.post([this, message = shown(chosen.error().message)] { Q_EMIT failed(message); });
        return;
    }
    const Planner* planner = *chosen;
    job.post([=, this, problem = order.problem, offered = plannersFor(*order.problem)] {
        takeProblem(problem, offered, planner);
    });
    const auto known = order.known.find(planner);
    const Outcome outcome = known != order.known.end() ? known->second : runChosen(job, order, *planner);
    if (job.stop().stop_requested()) return;
    job.post([=, this, scene = outcome ? std::make_shared<const Scene>(*outcome, m_colourBy) : nullptr] {
        takeOutcome(planner, outcome);
        if (scene) takeScene(scene, SceneState::Final);
        if (!scene) Q_EMIT failed(asSentence(shown(outcome.error().message)));
        compareOthers();
    });
}

Planning::Outcome Planning::runChosen(const Job& job, const Order& order, const Planner& planner) {
    const auto tell = [&](const Work& work) { job.post([=, this] { setWork(m_chosenWork, work); }); };
    const QString description = shown("Planning with {}", planner.title);
    tell({description});
    PlanContext context = order.context;
    context.stop = job.stop();
    context.search.finishNow = order.finishNow.get();
    if (order.start) context.search.start = &order.start->plan();
    context.onProgress = [&](double share) { tell({description, share}); };
    context.onSearch = [&, toldAt = -1.0](const SearchProgress& progress) mutable {
        if (progress.fraction - toldAt < 0.01) return;
        toldAt = progress.fraction;
        tell({shown("{} above the bound; searching", formatPercent(progress.total - progress.bound, progress.bound)),
              progress.fraction});
    };
    context.onInterim = [&](const Plan& plan) {
        const auto interim = Solution::verified(order.problem, planner, plan).map(shared).value_or(nullptr);
        if (!interim) return;
        job.post([this, &planner, interim, scene = std::make_shared<const Scene>(interim, m_colourBy)] {
            showStanding(&planner, interim);
            takeScene(scene, SceneState::Interim);
            compareOthers();
        });
    };
    return solve(order.problem, planner, context).map(shared);
}

void Planning::compareOthers() {
    if (m_scope == Scope::ChosenPlanner || !m_chosenWork || std::exchange(m_comparing, true)) return;
    std::vector<const Planner*> queue;
    for (const Standing& standing : m_standings) {
        if (standing.planner != m_chosen && !m_outcomes.contains(standing.planner)) queue.push_back(standing.planner);
    }
    // Those that can take long must not hold up the rest.
    std::ranges::stable_sort(queue, {},
                             [](const Planner* planner) { return planner->traits.isSlow || planner->traits.searches; });
    setWork(m_otherWork, Work{u"Comparing"_s});
    m_jobs.start([this, queue, order = Order{.problem = m_problem, .context = m_context}](const Job& job) {
        planOthers(job, order, queue);
        job.post([this] { setWork(m_otherWork, {}); });
    });
}

void Planning::planOthers(const Job& job, const Order& order, std::span<const Planner* const> queue) {
    for (const Planner* planner : queue) {
        if (job.stop().stop_requested()) return;
        PlanContext context = order.context;
        context.stop = job.stop();
        const auto tell = [&](std::optional<double> share) {
            job.post([=, this] { setWork(m_otherWork, Work{shown("Comparing with {}", planner->title), share}); });
        };
        tell({});
        context.onProgress = tell;
        job.post([=, this, outcome = solve(order.problem, *planner, context).map(shared)] {
            takeOutcome(planner, outcome);
        });
    }
}

void Planning::takeProblem(const std::shared_ptr<const Problem>& problem, const std::vector<const Planner*>& offered,
                           const Planner* chosen) {
    const bool listChanged = chosen != m_chosen || offered.size() != m_standings.size();
    m_problem = problem;
    m_chosen = chosen;
    m_lowerBound = lowerBoundOf(*problem);
    std::vector<Standing> standings;
    for (const Planner* planner : offered) {
        const auto earlier = std::ranges::find(m_standings, planner, &Standing::planner);
        standings.push_back(earlier == m_standings.end() ? Standing{.planner = planner} : *earlier);
    }
    m_standings = std::move(standings);
    if (listChanged) Q_EMIT standingsChanged();
}

void Planning::takeOutcome(const Planner* planner, const Outcome& outcome) {
    m_outcomes.insert_or_assign(planner, outcome);
    showStanding(planner, outcome);
}

void Planning::showStanding(const Planner* planner, const Outcome& outcome) {
    const auto standing = std::ranges::find(m_standings, planner, &Standing::planner);
    if (standing == m_standings.end()) return;
    *standing = {.planner = planner, .current = true};
    if (outcome) {
        const Solution& solution = **outcome;
        standing->total = solution.total();
        if (solution.plan().traits.usesBuffers) standing->buffers = solution.plan().arenas.size();
        standing->optimal = solution.isOptimal();
        standing->faulty = !solution.faults().empty();
        standing->exceeds = verdictOf(solution) == Verdict::Exceeds;
    } else {
        standing->error = outcome.error().message;
    }
    announceStandingsSoon();
}

void Planning::takeScene(ScenePtr scene, SceneState state) {
    m_grace.stop();
    m_scene = std::move(scene);
    m_sceneState = state;
    Q_EMIT sceneChanged();
    recolour();
}

void Planning::giveUp(const QString& message) {
    Q_EMIT failed(message);
    m_otherWork.reset();
    m_colourWork.reset();
    setWork(m_chosenWork, {});
}

}  // namespace stowage::ui
