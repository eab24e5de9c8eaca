#include "ui/plan/replay_bar.h"

#include "core/lesson/guesses.h"
#include "ui/look/layouts.h"
#include "ui/look/widgets.h"

#include <QAction>
#include <QComboBox>
#include <QKeyEvent>
#include <QToolButton>

namespace stowage::ui {

ReplayBar::ReplayBar(Workbench& bench, const std::vector<PlanCanvas*>& canvases, Camera& camera)
    : m_bench(bench),
      m_camera(camera),
      m_transport(new Transport(u"Replay"_s, 1600)),
      m_start(new QAction(canvases.size() == 1 ? u"Replay"_s : u"Replay Both"_s, this)),
      m_predict(new QAction(u"Predict"_s, this)),
      m_end(new QAction(QIcon(u":/icons/close.svg"_s), u"End the Replay"_s, this)),
      m_toDifference(new QAction(this)),
      m_kind(makeComboBox(u"Kind of replay"_s)),
      m_predictButton(makeButton(m_predict)),
      m_differenceButton(makeButton(m_toDifference, u"next"_s)) {
    for (PlanCanvas* canvas : canvases) {
        m_panes.push_back({canvas, makeLabel()});
        canvas->installEventFilter(this);
        connect(&m_animation, &QVariantAnimation::valueChanged, canvas, qOverload<>(&QWidget::update));
    }
    m_start->setToolTip(u"Watch how this plan came about, one step at a time  (R plays, and . steps)"_s);
    m_predict->setCheckable(true);
    m_predict->setShortcut(Qt::SHIFT | Qt::Key_P);
    m_predict->setToolTip(u"Point where each box will land before it does  (Shift+P)"_s);
    m_end->setToolTip(u"End the replay  (Esc)"_s);
    m_animation.setStartValue(0.0);
    m_animation.setEndValue(1.0);
    layOut();

    connect(m_transport, &Transport::moved, this, [this](int position, int previous) {
        m_isReplaying = true;
        // Going on without an answer counts as a miss.
        for (int skipped = 0; m_predict->isChecked() && skipped < position; ++skipped) m_guesses.try_emplace(skipped);
        showTurn(position == previous + 1 || position == 0);
    });
    connect(m_start, &QAction::triggered, this, &ReplayBar::start);
    connect(m_end, &QAction::triggered, this, &ReplayBar::end);
    connect(m_kind, &QComboBox::activated, this, &ReplayBar::start);
    connect(m_predict, &QAction::triggered, this,
            [this](bool predicts) { predicts ? startPredicting() : showTurn(false); });
    connect(m_toDifference, &QAction::triggered, this,
            [this] { m_transport->pauseAt(static_cast<int>(m_firstDifference.value_or(0))); });
    connect(&bench.selection, &Selection::changed, this, [this] {
        if (m_isReplaying && isFinished() && !m_predict->isChecked()) end();
    });
    connect(&bench.appearance, &Appearance::changed, this, [this] { showTurn(false); });
    takeScenes();
}

void ReplayBar::layOut() {
    QBoxLayout* sentences = makeRow({}, {.spacing = 24});
    for (const Pane& pane : m_panes) {
        pane.sentence->setAccessibleName(m_panes.size() > 1 && &pane == &m_panes.front() ? u"Left decision"_s
                                                                                         : u"Decision"_s);
        pane.sentence->setWordWrap(true);
        pane.sentence->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        sentences->addWidget(pane.sentence, 1);
    }
    if (m_panes.size() > 1) m_panes.back().sentence->setAccessibleName(u"Right decision"_s);
    m_kind->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    m_controls = makeWidget(makeRow({{m_transport, 1},
                                     m_kind,
                                     m_predictButton,
                                     m_differenceButton,
                                     unlessPresenting(makeRow({makeButton(m_end, u"flat"_s)}), m_bench.appearance)},
                                    {.spacing = 6}));
    m_layout = makeRow({m_controls, {makeWidget(sentences), 1}}, {.margins = {10, 0, 10, 2}});
    setLayout(m_layout);
}

QList<QAction*> ReplayBar::commands() const {
    return QList{m_start} + m_transport->commands() + (m_panes.size() == 1 ? QList{m_predict} : QList<QAction*>());
}

bool ReplayBar::hasScenes() const {
    return std::ranges::all_of(m_panes, [](const Pane& pane) { return pane.canvas->scene() != nullptr; });
}

ReplayKind ReplayBar::kind() const {
    return m_kinds.empty() ? ReplayKind::Decisions : m_kinds[m_kind->currentIndex()];
}

void ReplayBar::takeScenes() {
    const std::vector<ReplayKind> kinds = hasScenes() && m_panes.size() == 1
                                              ? replayKindsOf(*m_panes.front().canvas->scene())
                                              : std::vector<ReplayKind>();
    m_kinds = kinds;
    m_kind->clear();
    for (const ReplayKind each : kinds) m_kind->addItem(uiText(replayKindTitles[each]));
    m_kind->setVisible(kinds.size() > 1);
    const bool canPredict = !kinds.empty() && !m_panes.front().canvas->scene()->solution().plan().flowRecord;
    m_predict->setEnabled(canPredict);
    m_predict->setChecked(false);
    m_guesses.clear();
    m_isReplaying = false;
    resetTransport(std::numeric_limits<int>::max());
    showTurn(false);
}

void ReplayBar::resetTransport(int position) {
    m_jobs.cancel();
    m_firstDifference.reset();
    std::size_t turns = 0;
    for (Pane& pane : m_panes) {
        pane.replay.reset();
        if (hasScenes()) turns = std::max(turns, turnsOf(pane.canvas->scene(), kind()));
    }
    for (QAction* action : m_transport->commands() + QList{m_start}) action->setEnabled(turns > 0);
    m_transport->reset(static_cast<int>(turns), position);
}

void ReplayBar::start() {
    if (kind() != ReplayKind::Decisions) m_predict->setChecked(false);
    m_isReplaying = true;
    resetTransport(0);
    m_panes.back().canvas->setFocus();
    showTurn(true);
}

void ReplayBar::startPredicting(Guesses guesses) {
    if (!m_predict->isEnabled()) return;
    m_kind->setCurrentIndex(static_cast<int>(std::ranges::find(m_kinds, ReplayKind::Decisions) - m_kinds.begin()));
    m_predict->setChecked(true);
    m_guesses = std::move(guesses);
    m_isReplaying = true;
    resetTransport(static_cast<int>(m_guesses.size()));
    m_panes.back().canvas->setFocus();
    showTurn(false);
    Q_EMIT guessed();
}

void ReplayBar::end() {
    m_predict->setChecked(false);
    m_transport->pauseAt(m_transport->last());
    m_isReplaying = false;
    showTurn(false);
}

bool ReplayBar::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (m_question && answerQuestion(event)) return true;
    if (!m_isReplaying || event->type() != QEvent::KeyPress) return false;
    const int key = static_cast<QKeyEvent*>(event)->key();
    if (key == Qt::Key_Escape) {
        end();
        return !m_panes.back().canvas->isHoldingBox();
    }
    if (key != Qt::Key_Left && key != Qt::Key_Right) return false;
    m_transport->pauseAt(m_transport->position() + (key == Qt::Key_Right ? 1 : -1));
    return true;
}

// Returns whether the event was for the question.
bool ReplayBar::answerQuestion(QEvent* event) {
    PlanCanvas& canvas = *m_panes.front().canvas;
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    const bool isClick =
        event->type() == QEvent::MouseButtonPress && static_cast<QMouseEvent*>(event)->button() == Qt::LeftButton;
    if (isClick || event->type() == QEvent::MouseMove) {
        m_question->pointAt(canvas.viewport(), static_cast<QMouseEvent*>(event)->position().y());
    } else if (key == Qt::Key_Up || key == Qt::Key_Down) {
        m_question->move(key == Qt::Key_Up ? 1 : -1);
    } else if (key != Qt::Key_Return && key != Qt::Key_Enter) {
        return false;
    }
    canvas.setPaintOptions(m_question->paintOptions());
    if (!isClick && key != Qt::Key_Return && key != Qt::Key_Enter) return true;
    m_guesses[m_transport->position()] = m_question->guess();
    showTurn(true);
    Q_EMIT guessed();
    return true;
}

void ReplayBar::makeReplays(bool animate) {
    std::vector<ScenePtr> scenes;
    scenes.reserve(m_panes.size());
    for (const Pane& pane : m_panes) scenes.push_back(pane.canvas->scene());
    m_jobs.cancel();
    m_jobs.start([this, scenes, kind = kind(), animate](const Job& job) {
        std::vector<std::shared_ptr<const PlanReplay>> replays;
        replays.reserve(scenes.size());
        for (const ScenePtr& scene : scenes) replays.push_back(makeReplay(scene, kind));
        const auto difference = replays.size() > 1 ? firstDifference(*replays.front(), *replays.back()) : std::nullopt;
        job.post([=, this] {
            for (std::size_t pane = 0; pane < replays.size(); ++pane) m_panes[pane].replay = replays[pane];
            m_firstDifference = difference;
            if (const ScenePtr tallest = replays.front()->tallestScene())
                m_camera.setWorld(worldOf(std::array{scenes.front().get(), tallest.get()}));
            showTurn(animate);
        });
    });
}

void ReplayBar::showTurn(bool animate) {
    m_animation.stop();
    m_question.reset();
    setVisible(m_isReplaying || (m_bench.appearance.isPresenting() && hasScenes()));
    m_predictButton->setVisible(m_predict->isEnabled() &&
                                (m_predict->isChecked() || !m_bench.appearance.isPresenting()));
    m_differenceButton->setVisible(m_firstDifference.has_value());
    m_toDifference->setText(
        uiText("They part at {}", groupDigits(static_cast<std::int64_t>(m_firstDifference.value_or(0)) + 1)));
    if (m_isReplaying && !m_panes.front().replay) {
        makeReplays(animate);
    } else if (isFinished()) {
        showFinished();
    } else {
        for (Pane& pane : m_panes) showPane(pane, m_transport->position(), animate);
    }
    for (const Pane& pane : m_panes) pane.sentence->setToolTip(plainTip(pane.sentence->text()));
    arrange();
}

void ReplayBar::showFinished() {
    for (const Pane& pane : m_panes) {
        const ScenePtr& scene = pane.canvas->scene();
        pane.canvas->setPaintOptions({});
        QString text = scene ? uiText(scene->headline().text) : QString();
        if (m_isReplaying && m_panes.size() == 1)
            text = u"The plan is complete. Left steps back, and Escape ends the replay."_s;
        if (m_isReplaying && m_predict->isChecked())
            text = uiText("The plan is complete. You predicted {} of its {} right.",
                          countRight(m_guesses, scene->solution().plan(), *pane.replay->placements()),
                          counted(pane.replay->size(), "placement"));
        pane.sentence->setText(text);
        setKind(pane.sentence, {});
    }
    if (!m_isReplaying) Q_EMIT ended();
}

QString ReplayBar::describeGuess(std::size_t turn) const {
    const auto entry = m_guesses.find(turn);
    if (!m_predict->isChecked() || entry == m_guesses.end() || !entry->second) return {};
    const Pane& pane = m_panes.front();
    const bool isRight =
        entry->second == rightGuess(pane.canvas->scene()->solution().plan(), *pane.replay->placements(), turn);
    return isRight ? u"Right. "_s : uiText("Not at {}. ", formatBytesLosslessly(entry->second->offset.value_or(0)));
}

void ReplayBar::showPane(Pane& pane, std::size_t turn, bool animate) {
    const QString place =
        uiText("{} of {}: ", groupDigits(static_cast<std::int64_t>(turn) + 1), groupDigits(m_transport->last()));
    setKind(pane.sentence, turn == m_firstDifference ? u"bad"_s : QString());
    if (turn >= pane.replay->size()) {
        pane.canvas->setPaintOptions({});
        pane.sentence->setText(u"This plan is complete."_s);
        return;
    }
    if (m_predict->isChecked() && !m_guesses.contains(turn)) {
        m_transport->pauseAt(static_cast<int>(turn));
        pane.canvas->setPaintOptions(
            m_question.emplace(pane.canvas->scene(), pane.replay->placements(), turn).paintOptions());
        pane.sentence->setText(place + pane.canvas->paintOptions().caption);
        return;
    }
    auto [options, focus, milliseconds] = pane.replay->turn(turn, [this] {
        return m_animation.state() == QAbstractAnimation::Running ? m_animation.currentValue().toDouble() : 1.0;
    });
    if (animate && milliseconds > 0 && m_bench.appearance.hasMotion()) {
        m_animation.setDuration(qRound(milliseconds / m_transport->speed()));
        m_animation.start();
        m_transport->holdPosition(milliseconds + 1000);
    }
    if (focus) m_camera.keepInSight(*focus);
    const QString verdict = describeGuess(turn);
    const QString parting = turn == m_firstDifference ? u"Here they first differ. "_s : QString();
    pane.sentence->setText(place + parting + verdict + options.caption +
                           (verdict.isEmpty() ? QString() : u" → goes on."_s));
    pane.canvas->setPaintOptions(std::move(options));
}

void ReplayBar::resizeEvent(QResizeEvent* event) {
    if (event->size().width() != event->oldSize().width()) arrange();
}

// The sentences go above the controls unless two lines beside those are likely to hold them. So that the plan keeps
// still, the bar does not shrink again until the replay ends.
void ReplayBar::arrange() {
    const Theme& theme = m_bench.theme();
    const int line = QFontMetrics(theme.font).lineSpacing();
    const int controlsWidth = m_controls->minimumSizeHint().width();
    const bool isStacked = m_panes.size() > 1 || width() - controlsWidth < theme.scaled(440);
    int words = 2 * line;
    const int room = isStacked ? (width() - 20) / static_cast<int>(m_panes.size()) - 12 : width() - controlsWidth - 30;
    for (const Pane& pane : m_panes) words = std::max(words, std::min(pane.sentence->heightForWidth(room), 4 * line));
    const int wanted = words + 4 + (isStacked ? m_controls->sizeHint().height() + 4 : 0);
    m_layout->setDirection(isStacked ? QBoxLayout::BottomToTop : QBoxLayout::LeftToRight);
    m_layout->setSpacing(isStacked ? 4 : 10);
    m_controls->setMaximumWidth(isStacked ? QWIDGETSIZE_MAX : controlsWidth);
    setFixedHeight(m_isReplaying && m_transport->position() > 0 ? std::max(wanted, height()) : wanted);
}

}  // namespace stowage::ui
