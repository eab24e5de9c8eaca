#pragma once

#include "core/explain/advice.h"
#include "ui/document/plan_job.h"
#include "ui/document/session.h"

namespace stowage::ui {

// Works out what would help, once the planners are done and for as long as someone is looking.
class AdviceJob : public QObject {
    Q_OBJECT

public:
    enum class State : std::uint8_t { Stale, OnRequest, Working, Done };

    AdviceJob(Session& session, const PlanJob& planJob);

    void setWanted(bool wanted);

    // Advice on a large file takes minutes, so it starts only when this is called.
    void request();

    // While the state is Stale, this is advice for an earlier document, and can no longer be applied.
    const Advice& advice() const { return m_advice; }
    State state() const { return m_state; }
    bool isPending() const { return m_delay.isActive() || m_state == State::Working; }

    // Applies the suggestion as one undo step.
    Status apply(const Suggestion& suggestion);

signals:
    void changed();
    // The user wants to step through one of the simulated runs.
    void runRequested(const stowage::Simulation& simulation, const stowage::SimulatedRun& run);

private:
    void markStale();
    void startWhenPlanned();
    void startUnlessLarge();
    void take(Advice advice, State state);

    Session& m_session;
    const PlanJob& m_planJob;
    Advice m_advice;
    State m_state = State::Stale;
    std::optional<Bytes> m_total;  // The total of the plan that the advice is for.
    bool m_wanted = false;
    Delay m_delay{250, [this] { startUnlessLarge(); }};
    Jobs m_jobs{1, [this](const QString& /*message*/) { take({}, State::OnRequest); }};
};

}  // namespace stowage::ui
