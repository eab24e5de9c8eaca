#include "ui/document/advice_job.h"

#include "ui/look/strings.h"

namespace stowage::ui {

AdviceJob::AdviceJob(Session& session, const PlanJob& planJob) : m_session(session), m_planJob(planJob) {
    connect(&session, &Session::opened, this, [this] {
        m_advice = {};
        markStale();
        Q_EMIT changed();
    });
    connect(&session, &Session::changed, this, &AdviceJob::markStale);
    connect(&planJob, &Activity::progressed, this, &AdviceJob::startWhenPlanned);
    connect(&planJob, &PlanJob::sceneChanged, this, [this] {
        // A longer search changes the total though the document stays the same.
        if (m_planJob.scene() && m_planJob.scene()->solution().total() != m_total) markStale();
    });
}

void AdviceJob::setWanted(bool wanted) {
    m_wanted = wanted;
    if (!wanted && m_state != State::Done) markStale();
    startWhenPlanned();
}

void AdviceJob::markStale() {
    m_jobs.cancel();
    m_delay.stop();
    if (std::exchange(m_state, State::Stale) != State::Stale) Q_EMIT changed();
}

void AdviceJob::startWhenPlanned() {
    if (m_wanted && m_state == State::Stale && !m_planJob.isBusy()) m_delay.start();
}

void AdviceJob::startUnlessLarge() {
    constexpr std::size_t mostItems = 30'000;
    if (m_planJob.isBusy() || !m_planJob.sceneIsFinal()) return;
    if (m_session.isPreviewing()) {
        m_delay.start();
    } else if (m_planJob.scene()->problem().items.size() > mostItems) {
        take({}, State::OnRequest);
    } else {
        request();
    }
}

void AdviceJob::request() {
    if (!m_planJob.sceneIsCurrent()) return;
    m_jobs.cancel();
    m_total = m_planJob.scene()->solution().total();
    take({}, State::Working);
    m_jobs.start([this, scene = m_planJob.scene(), document = m_session.document(),
                  context = m_planJob.context()](const Job& job) mutable {
        context.stop = job.stop();
        const auto show = [&](const Advice& advice, State state) { job.post([=, this] { take(advice, state); }); };
        const auto advice =
            adviceFor(document, scene->solution(), context, [&](const Advice& soFar) { show(soFar, State::Working); });
        if (advice) show(*advice, State::Done);
    });
}

void AdviceJob::take(Advice advice, State state) {
    m_advice = std::move(advice);
    m_state = state;
    Q_EMIT changed();
}

Status AdviceJob::apply(const Suggestion& suggestion) {
    if (m_state == State::Stale) return fail("the document has changed since this was worked out");
    return m_session.perform(plainMenuText(uiText(suggestion.title)), suggestion.edit);
}

}  // namespace stowage::ui
