#pragma once

#include "ui/document/activity.h"
#include "ui/document/jobs.h"
#include "ui/scene/scene.h"

namespace stowage::ui {

// What the list of planners shows of one planner's result.
struct PlannerSummary {
    const Planner* planner = nullptr;
    std::optional<Bytes> total;  // For a recorded run, this is the memory that it held.
    std::size_t buffers = 0;     // The count is 0 unless the plan uses buffers.
    bool optimal = false;
    bool faulty = false;
    bool exceeds = false;
    std::string claims;  // The waste and the verdict, a line for each.
    std::string error;
    bool current = false;  // If not, any values above are those of an earlier document.
};

// Keeps a scene of the chosen planner's plan, and every planner's total, up to date with a document. The work is done
// in the background: the chosen planner first, and the others once there is something to see.
class PlanJob : public Activity {
    Q_OBJECT

public:
    enum class Scope : std::uint8_t { EveryPlanner, ChosenPlanner };

    explicit PlanJob(Scope scope = Scope::EveryPlanner) : m_scope(scope) {}

    // A problem that is already built spares building it again.
    void follow(const Document& document, std::shared_ptr<const Problem> built = {});

    const Document& document() const { return m_document; }

    // Forgets the document, so that nothing of it shows while another file opens.
    void clear();

    void setColourBy(ColourBy by);
    // Call this before clearing for another file. A trace is coloured by source line, and a file after it by operator.
    void resetColours(const Document& next);
    ColourBy colourBy() const { return m_colourBy; }
    // Makes the colours of later plans stand for the same as in another picture.
    void setColourKey(ColourKey key) { m_colourKey = std::move(key); }
    void cancel() override;

    // The context gives the threads and the search options for every plan.
    void setContext(PlanContext context) { m_context = std::move(context); }
    const PlanContext& context() const { return m_context; }

    // While the chosen planner searches, it can be stopped with what it has. Afterwards it can go on from there.
    bool isSearching() const { return m_chosenWork && m_chosen && m_chosen->traits.searches && sceneIsCurrent(); }
    void stopSearch();
    bool canSearchLonger() const;
    void searchLonger();

    // Returns the latest scene, which may be null or belong to an earlier document.
    const ScenePtr& scene() const { return m_scene; }
    bool sceneIsCurrent() const { return m_sceneState != SceneState::Stale; }
    // True if the scene is stale and likely to stay so for more than a frame or two. Views then turn grey.
    bool isLagging() const {
        return !sceneIsCurrent() && (!m_lagDelay.isActive() || m_document.tensors.size() > 10'000);
    }
    bool sceneIsFinal() const { return m_sceneState == SceneState::Final; }

    // True if cancel() left work undone.
    bool wasInterrupted() const { return m_interrupted; }

    const Planner* chosen() const { return m_chosen; }
    const std::vector<PlannerSummary>& summaries() const { return m_summaries; }
    Bytes lowerBound() const { return m_lowerBound; }

signals:
    void sceneChanged();  // This is also emitted when the scene starts to lag.
    void summariesChanged();
    void failed(const QString& message);
    void documentInvalid(const QString& message);

private:
    enum class SceneState : std::uint8_t { Stale, Interim, Final };
    using Outcome = Result<std::shared_ptr<const Solution>>;
    using Outcomes = std::map<const Planner*, Outcome>;

    struct Request {
        Document document;
        std::shared_ptr<const Problem> problem;
        Outcomes known;
        PlanContext context;
        std::shared_ptr<std::atomic<bool>> finishNow;
        ColourKey colourKey;
        std::shared_ptr<const Solution> start;
    };

    struct Work {
        QString description;
        std::optional<double> fraction;
    };

    // These three run on a worker.
    void planChosen(const Job& job, Request request);
    Outcome runChosen(const Job& job, const Request& request, const Planner& planner);
    void planOthers(const Job& job, const Request& request, std::span<const Planner* const> queue);

    Request nextRequest();
    void restart(Request request);
    void compareOthers();
    void recolour();
    void cancelJobs();
    void setWork(std::optional<Work>& slot, std::optional<Work> work);
    void takeProblem(const std::shared_ptr<const Problem>& problem, const std::vector<const Planner*>& offered,
                     const Planner* chosen);
    void takeOutcome(const Planner* planner, const Outcome& outcome);
    void updateSummary(const Planner* planner, const Outcome& outcome);
    void takeScene(ScenePtr scene, SceneState state);
    void reportFailure(const QString& message);

    const Scope m_scope;
    Document m_document;
    std::atomic<ColourBy> m_colourBy = ColourBy::OpType;  // Workers read it.
    ColourKey m_colourKey;
    PlanContext m_context;
    std::shared_ptr<std::atomic<bool>> m_finishNow;
    std::optional<Work> m_chosenWork;
    std::optional<Work> m_otherWork;
    std::optional<Work> m_colourWork;
    bool m_comparing = false;  // The other planners have been started since the last restart.
    std::uint64_t m_longerSearches = 0;
    std::shared_ptr<const Problem> m_problem;  // This is the problem of m_document, or null.
    Outcomes m_outcomes;                       // These are the plans of m_problem.
    const Planner* m_chosen = nullptr;
    std::vector<PlannerSummary> m_summaries;
    Bytes m_lowerBound = 0;
    bool m_interrupted = false;
    ScenePtr m_scene;
    SceneState m_sceneState = SceneState::Stale;
    Delay m_lagDelay{50, [this] { Q_EMIT sceneChanged(); }};
    // Totals come in quick succession, and redrawing for each would hold up the plan itself.
    Delay m_summariesDelay{50, [this] { Q_EMIT summariesChanged(); }};
    Jobs m_jobs{3, [this](const QString& message) { reportFailure(message); }};
};

}  // namespace stowage::ui
