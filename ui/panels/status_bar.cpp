#include "ui/panels/status_bar.h"

#include "ui/look/widgets.h"

#include <QProgressBar>
#include <QToolButton>

namespace stowage::ui {
namespace {

std::string stateOf(const PlanJob& planJob) {
    if (planJob.isLagging()) return "plan out of date";
    const std::size_t faults = planJob.scene()->solution().faults().size();
    if (faults > 0) return "the verifier found " + counted(faults, "fault");
    return planJob.sceneIsFinal() ? "plan verified" : "best plan so far, verified";
}

}  // namespace

StatusBar::StatusBar(Workbench& bench)
    : m_bench(bench),
      m_plan(new ElidedLabel(u"muted"_s)),
      m_hint(new ElidedLabel(u"muted"_s)),
      m_activity(makeLabel({}, u"muted"_s)),
      m_progress(new QProgressBar),
      m_stop(makeButton(
          u"Stop"_s, u"End the search and keep the best plan so far (L)"_s, [&bench] { bench.planJob.stopSearch(); },
          u"flat"_s)),
      m_longer(makeButton(
          u"Search longer"_s, u"Go on from this plan, for about half a minute (L)"_s,
          [&bench] { bench.planJob.searchLonger(); }, u"flat"_s)),
      m_cancel(makeButton(
          u"Cancel"_s, {}, [&bench] { bench.currentActivity().cancel(); }, u"flat"_s)),
      m_resume(makeButton(
          u"Resume planning"_s, {}, [&bench] { bench.planJob.follow(bench.session.document()); }, u"flat"_s)) {
    m_progress->setTextVisible(false);
    m_progress->setFixedWidth(120);
    m_plan->setMinimumHeight(m_cancel->sizeHint().height());  // The bar must not jump when a button appears.

    setSizeGripEnabled(false);
    setContentsMargins(8, 0, 8, 0);
    addWidget(m_plan, 2);
    addWidget(m_hint, 3);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{m_activity, m_progress, m_stop, m_cancel, m_resume, m_longer})
        addPermanentWidget(widget);

    for (const Activity* activity : bench.activities)
        connect(activity, &Activity::progressed, this, &StatusBar::showActivity);
    connect(&bench.planJob, &Activity::progressed, this, &StatusBar::showActivity);
    connect(&bench.planJob, &PlanJob::sceneChanged, this, &StatusBar::showPlan);
    showActivity();
}

void StatusBar::setHint(const QString& hint) {
    m_hint->setText(hint);
}

void StatusBar::showPlan() {
    const ScenePtr& scene = m_bench.planJob.scene();
    if (!scene) {
        m_plan->clear();
        return;
    }
    const Problem& problem = scene->problem();
    m_plan->setText(uiText("{} · {} · {} · {}", problem.document.name, counted(problem.items.size(), "tensor"),
                           counted(problem.steps, "step"), stateOf(m_bench.planJob)));
}

void StatusBar::revealProgress() {
    m_showsProgress = true;
    showActivity();
}

void StatusBar::showActivity() {
    const Activity& activity = m_bench.currentActivity();
    if (!activity.isBusy()) {
        m_showDelay.stop();
        m_showsProgress = false;
    } else if (!m_showsProgress) {
        m_showDelay.startUnlessActive();
    }
    for (QWidget* widget : std::initializer_list<QWidget*>{m_activity, m_progress}) widget->setHidden(!m_showsProgress);
    const bool searching = &activity == &m_bench.planJob && m_bench.planJob.isSearching();
    m_stop->setVisible(m_showsProgress && searching);
    m_cancel->setVisible(m_showsProgress && !searching && activity.canCancel());
    m_longer->setVisible(m_bench.planJob.canSearchLonger());
    m_resume->setVisible(m_bench.planJob.wasInterrupted() && !activity.isBusy());
    if (!m_showsProgress) return;
    m_activity->setText(activity.description() + u'…');
    m_progress->setRange(0, activity.fraction() ? 100 : 0);
    m_progress->setValue(qRound(100 * activity.fraction().value_or(0)));
}

}  // namespace stowage::ui
