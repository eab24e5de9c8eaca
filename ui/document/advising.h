#pragma once

#include "core/explain/advice.h"
#include "ui/document/planning.h"
#include "ui/document/session.h"

namespace stowage::ui {

// Works out what would help, once the planners are done and for as long as someone is looking.
class Advising : public QObject {
    Q_OBJECT

public:
    enum class State : std::uint8_t { Stale, OnRequest, Working, Done };

    Advising(Session& session, const Planning& planning);

    void setWanted(bool wanted);

    // A large file needs minutes of planning, so that waits for this.
    void request();

    // While it is stale, that for an earlier document, which can no longer be applied.
    const Advice& advice() const { return m_advice; }
    State state() const { return m_state; }
    bool isPending() const { return m_delay.isActive() || m_state == State::Working; }

    // One undo step.
    Status apply(const Suggestion& suggestion);

signals:
    void changed();

private:
    void outdate();
    void startWhenSettled();
    void take(Advice advice, State state);

    Session& m_session;
    const Planning& m_planning;
    Advice m_advice;
    State m_state = State::Stale;
    std::optional<Bytes> m_total;  // Of the plan that the advice is for.
    bool m_wanted = false;
    QTimer m_delay;
    Jobs m_jobs{1, [this](const QString& /*message*/) { take({}, State::OnRequest); }};
};

}  // namespace stowage::ui
