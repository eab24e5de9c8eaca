#include "ui/document/planning.h"

#include "ui/look/strings.h"

namespace stowage::ui {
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
    if (!m_problem || !poseSameProblem(m_problem->source, document)) {
        m_problem = std::move(built);
        m_outcomes.clear();
        for (Standing& standing : m_standings) standing.current = false;
    }
    restart();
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
    restart();
}

void Planning::cancel() {
    m_interrupted = isBusy();
    m_jobs.cancel();
    setIdle();
}

void Planning::restart() {
    m_interrupted = false;
    m_jobs.cancel();
    setBusy(u"Planning"_s);
    m_jobs.start([this, order = Order{m_document, m_problem, m_outcomes, m_colourBy, m_threads}](const Job& job) {
        work(job, order);
    });
}

void Planning::work(const Job& job, Order order) {
    if (!order.problem) {
        auto built = buildProblem(order.document);
        if (!built) {
            job.post([this, message = shown(built.error().message)] {
                setIdle();
                Q_EMIT documentUnsound(message);
            });
            return;
        }
        order.problem = std::make_shared<const Problem>(std::move(*built));
    }
    const auto chosen = choosePlanner(*order.problem, order.document.options.planner);
    if (!chosen) {
        job.post([this, message = shown(chosen.error().message)] { giveUp(message); });
        return;
    }
    std::vector<const Planner*> queue = plannersFor(*order.problem);
    job.post([this, problem = order.problem, queue, chosen] { takeProblem(problem, queue, *chosen); });

    std::erase_if(queue, [&](const Planner* planner) { return planner == *chosen || m_scope == Scope::ChosenPlanner; });
    queue.insert(queue.begin(), *chosen);
    for (const Planner* planner : queue) {
        if (job.stop().stop_requested()) return;
        const auto known = order.known.find(planner);
        const Outcome outcome =
            known != order.known.end() ? known->second : run(job, order, *planner, planner == *chosen);
        job.post([=, this] { takeOutcome(planner, outcome); });
        if (planner != *chosen || job.stop().stop_requested()) continue;
        if (outcome) {
            job.post([this, scene = std::make_shared<const Scene>(*outcome, order.colourBy)] {
                takeScene(scene, SceneState::Final);
            });
        } else {
            job.post([=, this] { Q_EMIT failed(asSentence(shown(outcome.error().message))); });
        }
    }
    job.post([this] {
        m_standingsDelay.stop();
        Q_EMIT standingsChanged();
        setIdle();
    });
}

Planning::Outcome Planning::run(const Job& job, const Order& order, const Planner& planner, bool isChosen) {
    const QString description = shown("{} {}", isChosen ? "Planning with" : "Comparing with", planner.title);
    job.post([=, this] { setBusy(description); });
    PlanContext context{.stop = job.stop(), .threads = order.threads};
    context.onProgress = [&](double share) { job.post([=, this] { setBusy(description, share); }); };
    if (isChosen) {
        context.onInterim = [&](const Plan& plan) {
            auto interim = Solution::verified(order.problem, planner, plan);
            if (!interim) return;
            const auto scene =
                std::make_shared<const Scene>(std::make_shared<const Solution>(std::move(*interim)), order.colourBy);
            job.post([=, this] { takeScene(scene, SceneState::Interim); });
        };
    }
    return solve(order.problem, planner, context).map([](Solution solution) {
        return std::make_shared<const Solution>(std::move(solution));
    });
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
    const auto standing = std::ranges::find(m_standings, planner, &Standing::planner);
    if (standing == m_standings.end()) return;
    *standing = {.planner = planner, .current = true};
    if (outcome) {
        const Solution& solution = **outcome;
        standing->total = solution.total();
        if (solution.plan().flow) standing->buffers = solution.plan().arenas.size();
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
}

void Planning::giveUp(const QString& message) {
    Q_EMIT failed(message);
    setIdle();
}

}  // namespace stowage::ui
