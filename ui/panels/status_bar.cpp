#include "ui/panels/status_bar.h"

#include "ui/look/widgets.h"

#include <QAction>
#include <QProgressBar>
#include <QToolButton>

namespace stowage::ui {
namespace {

std::string stateOf(const Planning& planning) {
    if (planning.isLagging()) return "plan out of date";
    const std::size_t faults = planning.scene()->solution().faults().size();
    if (faults > 0) return "the verifier found " + counted(faults, "fault");
    return planning.sceneIsFinal() ? "plan verified" : "best plan so far, verified";
}

}  // namespace

StatusBar::StatusBar(Workbench& bench)
    : m_bench(bench),
      m_plan(new ElidedLabel(u"muted"_s)),
      m_activity(makeLabel({}, u"muted"_s)),
      m_progress(new QProgressBar) {
    auto* cancel = new QAction(u"Cancel"_s, this);
    auto* resume = new QAction(u"Resume planning"_s, this);
    connect(cancel, &QAction::triggered, this, [this] { foremost().cancel(); });
    connect(resume, &QAction::triggered, this, [this] { m_bench.planning.follow(m_bench.session.document()); });
    auto* stop = new QAction(u"Stop"_s, this);
    auto* longer = new QAction(u"Search longer"_s, this);
    stop->setToolTip(u"End the search and keep the best plan so far (L)"_s);
    longer->setToolTip(u"Go on from this plan, for about half a minute (L)"_s);
    connect(stop, &QAction::triggered, &bench.planning, &Planning::stopSearch);
    connect(longer, &QAction::triggered, &bench.planning, &Planning::searchLonger);
    m_stop = makeButton(stop, u"flat"_s);
    m_longer = makeButton(longer, u"flat"_s);
    m_cancel = makeButton(cancel, u"flat"_s);
    m_resume = makeButton(resume, u"flat"_s);
    m_progress->setTextVisible(false);
    m_progress->setFixedWidth(120);
    m_plan->setMinimumHeight(m_cancel->sizeHint().height());  // So that the bar does not jump.

    setSizeGripEnabled(false);
    setContentsMargins(8, 0, 8, 0);
    addWidget(m_plan, 1);
    for (QWidget* widget :
         std::initializer_list<QWidget*>{m_activity, m_progress, m_stop, m_cancel, m_resume, m_longer})
        addPermanentWidget(widget);

    m_patience.setSingleShot(true);
    m_patience.setInterval(200);
    connect(&m_patience, &QTimer::timeout, this, [this] {
        m_slow = true;
        showActivity();
    });
    connect(&bench.loader, &Activity::progressed, this, &StatusBar::showActivity);
    connect(&bench.sweeping, &Activity::progressed, this, &StatusBar::showActivity);
    connect(&bench.buddy, &Activity::progressed, this, &StatusBar::showActivity);
    connect(&bench.planning, &Activity::progressed, this, &StatusBar::showActivity);
    connect(&bench.planning, &Planning::sceneChanged, this, &StatusBar::showPlan);
    showActivity();
}

Activity& StatusBar::foremost() const {
    if (m_bench.loader.isBusy()) return m_bench.loader;
    if (m_bench.buddy.isBusy()) return m_bench.buddy;
    if (m_bench.sweeping.isBusy()) return m_bench.sweeping;
    return m_bench.planning;
}

void StatusBar::showPlan() {
    const ScenePtr& scene = m_bench.planning.scene();
    if (!scene) {
        m_plan->clear();
        return;
    }
    const Problem& problem = scene->problem();
    m_plan->setText(shown("{} · {} · {} · {}", problem.document.name, counted(problem.items.size(), "tensor"),
                          counted(problem.steps, "step"), stateOf(m_bench.planning)));
}

void StatusBar::showActivity() {
    const Activity& activity = foremost();
    if (!activity.isBusy()) {
        m_patience.stop();
        m_slow = false;
    } else if (!m_slow && !m_patience.isActive()) {
        m_patience.start();
    }
    for (QWidget* widget : std::initializer_list<QWidget*>{m_activity, m_progress}) widget->setHidden(!m_slow);
    const bool searching = &activity == &m_bench.planning && m_bench.planning.isSearching();
    m_stop->setVisible(m_slow && searching);
    m_cancel->setVisible(m_slow && !searching && activity.canCancel());
    m_longer->setVisible(m_bench.planning.canSearchLonger());
    m_resume->setVisible(m_bench.planning.wasInterrupted() && !activity.isBusy());
    if (!m_slow) return;
    m_activity->setText(activity.description() + u'…');
    m_progress->setRange(0, activity.share() ? 100 : 0);
    m_progress->setValue(qRound(100 * activity.share().value_or(0)));
}

}  // namespace stowage::ui
