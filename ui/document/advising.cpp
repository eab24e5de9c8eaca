#include "ui/document/advising.h"

#include "ui/look/strings.h"

namespace stowage::ui {
namespace {

constexpr std::size_t mostUnasked = 30'000;

}  // namespace

Advising::Advising(Session& session, const Planning& planning) : m_session(session), m_planning(planning) {
    m_delay.setSingleShot(true);
    m_delay.setInterval(250);
    connect(&m_delay, &QTimer::timeout, this, [this] {
        if (m_planning.isBusy() || !m_planning.sceneIsFinal()) return;
        if (m_session.isPreviewing()) {
            m_delay.start();
        } else if (m_planning.scene()->problem().items.size() > mostUnasked) {
            take({}, State::OnRequest);
        } else {
            request();
        }
    });
    connect(&session, &Session::opened, this, [this] {
        m_advice = {};
        outdate();
        Q_EMIT changed();
    });
    connect(&session, &Session::changed, this, &Advising::outdate);
    connect(&planning, &Activity::progressed, this, &Advising::startWhenSettled);
    connect(&planning, &Planning::sceneChanged, this, [this] {
        if (m_planning.scene() && m_planning.scene()->solution().total() != m_total)
            outdate();  // As by a longer search.
    });
}

void Advising::setWanted(bool wanted) {
    m_wanted = wanted;
    if (!wanted && m_state != State::Done) outdate();
    startWhenSettled();
}

void Advising::outdate() {
    m_jobs.cancel();
    m_delay.stop();
    if (std::exchange(m_state, State::Stale) != State::Stale) Q_EMIT changed();
}

void Advising::startWhenSettled() {
    if (m_wanted && m_state == State::Stale && !m_planning.isBusy()) m_delay.start();
}

void Advising::request() {
    if (!m_planning.sceneIsCurrent()) return;
    m_jobs.cancel();
    m_total = m_planning.scene()->solution().total();
    take({}, State::Working);
    m_jobs.start([this, scene = m_planning.scene(), document = m_session.document(),
                  context = m_planning.context()](const Job& job) mutable {
        context.stop = job.stop();
        const auto show = [&](const Advice& advice, State state) { job.post([=, this] { take(advice, state); }); };
        const auto advice =
            adviceFor(document, scene->solution(), context, [&](const Advice& soFar) { show(soFar, State::Working); });
        if (advice) show(*advice, State::Done);
    });
}

void Advising::take(Advice advice, State state) {
    m_advice = std::move(advice);
    m_state = state;
    Q_EMIT changed();
}

Status Advising::apply(const Suggestion& suggestion) {
    if (m_state == State::Stale) return fail("the document has changed since this was worked out");
    return m_session.perform(plainMenuText(shown(suggestion.title)), suggestion.edit);
}

}  // namespace stowage::ui
