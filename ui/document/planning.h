#pragma once

#include "ui/document/activity.h"
#include "ui/document/jobs.h"
#include "ui/scene/scene.h"

#include <QTimer>

namespace stowage::ui {

// Keeps a scene of the chosen planner's plan, and every planner's total, in step with a document. The work is done
// in the background: the chosen planner first, and the others once there is something to see.
class Planning : public Activity {
    Q_OBJECT

public:
    struct Standing {
        const Planner* planner = nullptr;
        std::optional<Bytes> total;
        std::size_t buffers = 0;  // For ccv.
        bool optimal = false;
        bool faulty = false;
        bool exceeds = false;
        std::string error;
        bool current = false;  // Otherwise the figures are those of an earlier document, if there are any.
    };

    enum class Scope : std::uint8_t { EveryPlanner, ChosenPlanner };

    explicit Planning(Scope scope = Scope::EveryPlanner);

    // A problem that is already built spares building it again.
    void follow(const Document& document, std::shared_ptr<const Problem> built = {});

    // For another file: nothing of the previous one may show.
    void clear();

    void setColourBy(ColourBy by);
    // Before following another file. Traces begin coloured by source line, and what follows one by operator again.
    void resetColours(const Document& next);
    ColourBy colourBy() const { return m_colourBy; }
    void cancel() override;

    // The threads and the search options for every plan.
    void setContext(PlanContext context) { m_context = std::move(context); }
    const PlanContext& context() const { return m_context; }

    // While the chosen planner searches, it can be stopped with what it has. Afterwards it can go on from there.
    bool isSearching() const { return m_chosenWork && m_chosen && m_chosen->traits.searches && sceneIsCurrent(); }
    void stopSearch();
    bool canSearchLonger() const;
    void searchLonger();

    // The latest there is, which may be null, or belong to an earlier document.
    const ScenePtr& scene() const { return m_scene; }
    bool sceneIsCurrent() const { return m_sceneState != SceneState::Stale; }
    // Stale, and likely to stay so for more than a frame or two. Views then grey what they show.
    bool isLagging() const { return !sceneIsCurrent() && (!m_grace.isActive() || m_document.tensors.size() > 10'000); }
    bool sceneIsFinal() const { return m_sceneState == SceneState::Final; }

    // Cancel left work undone.
    bool wasInterrupted() const { return m_interrupted; }

    const Planner* chosen() const { return m_chosen; }
    const std::vector<Standing>& standings() const { return m_standings; }
    Bytes lowerBound() const { return m_lowerBound; }

signals:
    void sceneChanged();  // Also when it starts to lag.
    void standingsChanged();
    void failed(const QString& message);
    void documentUnsound(const QString& message);

private:
    enum class SceneState : std::uint8_t { Stale, Interim, Final };
    using Outcome = Result<std::shared_ptr<const Solution>>;
    using Outcomes = std::map<const Planner*, Outcome>;

    struct Order {
        Document document;
        std::shared_ptr<const Problem> problem;
        Outcomes known;
        PlanContext context;
        std::shared_ptr<std::atomic<bool>> finishNow;
        std::shared_ptr<const Solution> start;
    };

    struct Work {
        QString description;
        std::optional<double> share;
    };

    // These three run on a worker.
    void planChosen(const Job& job, Order order);
    Outcome runChosen(const Job& job, const Order& order, const Planner& planner);
    void planOthers(const Job& job, const Order& order, std::span<const Planner* const> queue);

    Order nextOrder();
    void restart(Order order);
    void compareOthers();
    void recolour();
    void dropWork();
    void setWork(std::optional<Work>& slot, std::optional<Work> work);
    void announceStandingsSoon();
    void takeProblem(const std::shared_ptr<const Problem>& problem, const std::vector<const Planner*>& offered,
                     const Planner* chosen);
    void takeOutcome(const Planner* planner, const Outcome& outcome);
    void showStanding(const Planner* planner, const Outcome& outcome);
    void takeScene(ScenePtr scene, SceneState state);
    void giveUp(const QString& message);

    const Scope m_scope;
    Document m_document;
    std::atomic<ColourBy> m_colourBy = ColourBy::OpType;  // Workers read it.
    PlanContext m_context;
    std::shared_ptr<std::atomic<bool>> m_finishNow;
    std::optional<Work> m_chosenWork;
    std::optional<Work> m_otherWork;
    std::optional<Work> m_colourWork;
    bool m_comparing = false;  // The others have been started since the last restart.
    std::uint64_t m_longerSearches = 0;
    std::shared_ptr<const Problem> m_problem;  // Of m_document, or null.
    Outcomes m_outcomes;                       // For m_problem.
    const Planner* m_chosen = nullptr;
    std::vector<Standing> m_standings;
    Bytes m_lowerBound = 0;
    bool m_interrupted = false;
    ScenePtr m_scene;
    SceneState m_sceneState = SceneState::Stale;
    QTimer m_grace;
    QTimer m_standingsDelay;
    Jobs m_jobs{3, [this](const QString& message) { giveUp(message); }};
};

}  // namespace stowage::ui
