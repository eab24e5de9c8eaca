#include "ui/plan/replay_bar.h"

#include "core/model/nesting.h"
#include "core/plan/flow_record.h"
#include "ui/canvas/flow_painter.h"
#include "ui/canvas/replay_painter.h"
#include "ui/look/widgets.h"

#include <QAction>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QResizeEvent>
#include <QToolButton>

namespace stowage::ui {
namespace {

// Once the runtime has moved the scratch, the plan is no longer the outcome of the planner's own decisions.
bool hasGreedyReplay(const Solution& solution) {
    return solution.planner().greedy && !solution.plan().traits.scratchMoved;
}

QString hintFor(const Scene& scene) {
    if (scene.problem().items.empty()) return u"Ctrl+drag draws a tensor. Rows from a spreadsheet can be pasted."_s;
    if (scene.solution().plan().flowRecord)
        return u"Arrows show who inherits bytes. Select a tensor to see which others it may meet."_s;
    if (hasGreedyReplay(scene.solution())) return u"Step or play to see each tensor placed."_s;
    return scene.problem().capabilities.hasDataFlow
               ? u"Drag a box, its ends, its top or an operator, and the plan follows."_s
               : u"Drag a box, its ends or its top, and the plan follows."_s;
}

int turnsOf(const Scene& scene) {
    if (const auto& flow = scene.solution().plan().flowRecord) return static_cast<int>(flow->turns.size());
    return static_cast<int>(std::ranges::count_if(scene.problem().blocks, std::identity{}, &Block::size));
}

}  // namespace

ReplayBar::ReplayBar(Workbench& bench, PlanCanvas& canvas, Camera& camera)
    : m_bench(bench),
      m_canvas(canvas),
      m_camera(camera),
      m_transport(new Transport(u"Replay"_s, 1600)),
      m_explain(new QAction(u"Replay"_s, this)),
      m_switch(new QAction(this)),
      m_switchButton(makeButton(m_switch)),
      m_sentence(makeLabel()),
      m_layout(new QBoxLayout(QBoxLayout::LeftToRight, this)) {
    m_explain->setShortcuts({Qt::Key_R, Qt::Key_Period});
    m_switch->setShortcut(Qt::SHIFT | Qt::Key_R);
    m_sentence->setAccessibleName(u"Decision"_s);
    m_sentence->setWordWrap(true);
    m_sentence->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_layout->setContentsMargins(10, 0, 10, 2);
    m_layout->addWidget(m_transport);
    m_layout->addWidget(m_switchButton, 0, Qt::AlignVCenter);
    m_layout->addWidget(m_sentence, 1);
    const auto fitText = [this] {
        m_transport->setFixedWidth(m_bench.theme().scaled(130) + 200);
        arrange();
    };
    connect(&bench.appearance, &Appearance::changed, this, fitText);
    fitText();

    m_animation.setStartValue(0.0);
    m_animation.setEndValue(1.0);
    connect(&m_animation, &QVariantAnimation::valueChanged, &canvas, qOverload<>(&QWidget::update));
    connect(m_transport, &Transport::moved, this, [this](int position, int previous) {
        m_isReplaying = true;
        showTurn(position == previous + 1 || position == 0);
    });
    connect(m_explain, &QAction::triggered, this, &ReplayBar::explainNoReplay);
    connect(&bench.planJob, &PlanJob::summariesChanged, this, &ReplayBar::offerSwitch);
    connect(&bench.selection, &Selection::changed, this, &ReplayBar::leaveIfFinished);
    canvas.installEventFilter(this);
    connect(m_switch, &QAction::triggered, this, [this] {
        m_startWhenReady = true;
        m_bench.session.choosePlanner(m_switch->data().toString().toStdString());
    });
    takeScene();
}

const Planner* ReplayBar::bestGreedyPlanner() const {
    const ScenePtr& scene = m_canvas.scene();
    if (scene && scene->problem().runtime) return &runtimeGreedyPlanner();
    const auto rank = [](const PlannerSummary& summary) {
        return std::pair(summary.planner->greedy == nullptr, summary.total.value_or(maxBytes));
    };
    return std::ranges::min(m_bench.planJob.summaries(), {}, rank).planner;
}

void ReplayBar::offerSwitch() {
    const bool isOffered = m_explain->isVisible() && !m_bench.planJob.summaries().empty();
    m_switch->setVisible(isOffered);
    m_switchButton->setVisible(isOffered);
    if (!isOffered) return;
    const Planner& planner = *bestGreedyPlanner();
    m_switch->setText(uiText("Switch to {} and Replay", planner.title));
    m_switch->setData(uiText(planner.id));
}

void ReplayBar::explainNoReplay() {
    show();
    setKind(m_sentence, u"bad"_s);
    showSentence(
        uiText("{} has no replay. Shift+R switches the planner.", m_canvas.scene()->solution().planner().title));
}

void ReplayBar::leaveIfFinished() {
    if (m_transport->position() == m_transport->last() && std::exchange(m_isReplaying, false)) showTurn(false);
}

bool ReplayBar::eventFilter(QObject* /*watched*/, QEvent* event) {
    // The bar may hide, which must not move the picture under a pressed button.
    if (event->type() == QEvent::MouseButtonRelease) leaveIfFinished();
    if (!m_isReplaying || event->type() != QEvent::KeyPress) return false;
    const int key = static_cast<QKeyEvent*>(event)->key();
    if (key == Qt::Key_Escape) {
        m_transport->pauseAt(m_transport->last());
        leaveIfFinished();
        return !m_canvas.isHoldingBox();
    }
    if (key != Qt::Key_Left && key != Qt::Key_Right) return false;
    m_transport->pauseAt(m_transport->position() + (key == Qt::Key_Right ? 1 : -1));
    return true;
}

void ReplayBar::takeScene() {
    m_jobs.cancel();
    m_replay.reset();
    m_animation.stop();
    const ScenePtr& scene = m_canvas.scene();
    const bool replays = scene && (hasGreedyReplay(scene->solution()) || scene->solution().plan().flowRecord);
    const int turns = scene ? turnsOf(*scene) : 0;
    m_transport->setVisible(replays && turns > 0);
    for (QAction* action : m_transport->commands()) action->setVisible(replays && turns > 0);
    m_explain->setVisible(!replays && turns > 0);
    offerSwitch();
    m_isReplaying = std::exchange(m_startWhenReady, false) && replays;
    m_transport->reset(turns, m_isReplaying ? 0 : turns);
    showTurn(true);
}

void ReplayBar::showTurn(bool animate) {
    const ScenePtr scene = m_canvas.scene();
    const int turn = m_transport->position();
    m_animation.stop();
    // A trace needs the room more than the hint.
    setHidden(scene && scene->problem().capabilities.hasTrace && !m_isReplaying);
    setKind(m_sentence, turn == m_transport->last() ? u"muted"_s : QString());
    if (turn == m_transport->last()) {
        m_canvas.setPaintOptions({});
        const QString hint = scene ? hintFor(*scene) : QString();
        showSentence(m_isReplaying ? u"The plan is complete. Left steps back, and Escape ends the replay."_s : hint);
        return;
    }
    if (scene->solution().plan().flowRecord) {
        showPaintOptions(paintOptionsForFlowTurn(scene, turn));
        return;
    }
    if (!m_replay) {
        m_jobs.cancel();
        m_jobs.start([this, scene, animate](const Job& job) {
            const Solution& solution = scene->solution();
            const auto replay =
                std::make_shared<const Replay>(solution.problem(), solution.plan(), *solution.planner().greedy);
            job.post([this, replay, animate] {
                m_replay = replay;
                showTurn(animate);
            });
        });
        return;
    }
    Decision decision = m_replay->decision(turn);
    const int duration = std::clamp(500 * static_cast<int>(decision.hops.size()), 300, 3000);
    if (animate && m_bench.appearance.hasMotion()) {
        m_animation.setDuration(qRound(duration / m_transport->speed()));
        m_animation.start();
        m_transport->holdPosition(duration + 1000);
    }
    m_camera.keepInSight(scene->boxOf(scene->problem().blocks[decision.block].owner));
    const auto progress = [this] {
        return m_animation.state() == QAbstractAnimation::Running ? m_animation.currentValue().toDouble() : 1.0;
    };
    showPaintOptions(paintOptionsForDecision(scene, m_replay, turn, std::move(decision), progress));
}

void ReplayBar::showPaintOptions(PaintOptions paintOptions) {
    showSentence(uiText("{} of {}: ", groupDigits(m_transport->position() + 1), groupDigits(m_transport->last())) +
                 paintOptions.caption);
    m_canvas.setPaintOptions(std::move(paintOptions));
}

void ReplayBar::showSentence(const QString& text) {
    m_sentence->setText(text);
    m_sentence->setToolTip(plainTip(text));
    arrange();
}

void ReplayBar::resizeEvent(QResizeEvent* event) {
    if (event->size().width() != event->oldSize().width()) arrange();
}

// A sentence that has no room beside the buttons goes above them. So that the plan keeps still, the bar does not
// shrink again until the replay ends.
void ReplayBar::arrange() {
    constexpr int gap = 10;
    const int row = m_bench.theme().scaled(38);
    const int room = rect().marginsRemoved(m_layout->contentsMargins()).width();
    int wanted = m_transport->position() == m_transport->last() ? row : std::max(row, height());
    if (m_transport->isVisible() && m_sentence->heightForWidth(room - m_transport->width() - gap) >= row) {
        const int words = std::min(m_sentence->heightForWidth(room), 2 * row);
        wanted = std::max(wanted, words + m_transport->sizeHint().height() + gap);
    }
    m_layout->setDirection(wanted > row ? QBoxLayout::BottomToTop : QBoxLayout::LeftToRight);
    m_layout->setSpacing(wanted > row ? gap / 2 : gap);
    setFixedHeight(wanted);
}

}  // namespace stowage::ui
