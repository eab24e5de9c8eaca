#include "ui/allocator/allocator_tab.h"

#include "core/io/export.h"
#include "core/lesson/lesson.h"
#include "core/lesson/marking.h"
#include "ui/allocator/buddy/buddy_view.h"
#include "ui/allocator/heap/heap_view.h"
#include "ui/allocator/layout_pair.h"
#include "ui/allocator/request_panel.h"
#include "ui/allocator/request_quiz.h"
#include "ui/look/layouts.h"
#include "ui/look/widgets.h"
#include "ui/panels/transport.h"

#include <QAction>
#include <QKeyEvent>
#include <QStackedWidget>

namespace stowage::ui {
namespace {

// Returns the position of the first failure, or else the one at which the most is in use.
std::size_t failureOrPeakOf(const ScriptRun& run) {
    if (!run.failures().empty()) return run.outcomes()[run.failures().front()].end;
    // A request that failed in the recording is the place of interest even if it is served now.
    const auto& requests = run.script().requests;
    const auto failed = std::ranges::find(requests, failedRequestName, &ScriptRequest::name);
    if (failed != requests.end()) return run.outcomes()[failed - requests.begin()].end;
    const auto inUse = [](const ScriptRun::Outcome& outcome) { return outcome.usage.reserved - outcome.usage.free; };
    return run.outcomes().empty() ? 0 : std::ranges::max_element(run.outcomes(), {}, inUse)->end;
}

}  // namespace

AllocatorTab::AllocatorTab(const TabContext& context)
    : m_bench(context.bench),
      m_buddyView(new BuddyView(m_bench.appearance)),
      m_heapView(new HeapView(m_bench.appearance)),
      m_viewStack(new QStackedWidget),
      m_requests(new RequestPanel(m_bench, m_session)),
      m_measures(new MetricStrip(m_bench.appearance)),
      m_layouts(new LayoutPair(m_bench, m_runJob)),
      m_sentence(makeLabel()),
      m_arithmetic(new ElidedLabel(u"muted"_s)),
      m_transport(new Transport(u"Allocator events"_s, 1100)),
      m_quiz(new RequestQuiz),
      m_exportSeries(new QAction(u"Export a Figure for Each Re&quest…"_s, this)) {
    m_bench.sessions.push_back(&m_session);
    m_bench.activities.push_back(&m_runJob);
    for (AllocatorView* each : std::array<AllocatorView*, 2>{m_buddyView, m_heapView}) {
        m_viewStack->addWidget(each);
        connect(each, &AllocatorView::allocationClicked, this, &AllocatorTab::freeOrSelect);
    }
    layOut();
    connectQuiz();
    connect(m_transport, &Transport::moved, this, &AllocatorTab::showPosition);
    connect(m_requests, &RequestPanel::finished, this, qOverload<>(&QWidget::setFocus));
    connect(&m_requests->table(), &RequestTable::positionChosen, this, &AllocatorTab::setPosition);
    connect(m_exportSeries, &QAction::triggered, this, &AllocatorTab::exportSeries);
    connect(&m_session, &EditSession::opened, this, [this] {
        Q_EMIT raiseRequested();
        if (m_session.script().requests.empty()) m_requests->startTyping();
    });
    connect(&m_runJob, &RunJob::runChanged, this, &AllocatorTab::takeRun);
    connect(&m_runJob, &RunJob::layoutsChanged, this, &AllocatorTab::showPosition);
    connect(m_heapView, &HeapView::requestChosen, this,
            [this](std::size_t request) { setPosition(m_run->outcomes()[request].end); });
    connect(&m_bench.adviceJob, &AdviceJob::runRequested, this, &AllocatorTab::openSimulatedRun);
    connect(&m_runJob, &RunJob::failed, this, &Tab::failed);
    connect(&m_bench.session, &Session::opened, this, [this] {
        // A blank document makes no requests, and following it would leave no way to type any.
        if (m_runJob.followsDocument()) m_runJob.setFollowsDocument(!m_bench.session.document().tensors.empty());
    });
    connect(&m_bench.selection, &Selection::changed, this, &AllocatorTab::goToSelectedTensor);
    takeRun(Seek::BeforeRequest, 0);
}

void AllocatorTab::layOut() {
    m_measures->setAccessibleName(u"Measures"_s);
    m_sentence->setAccessibleName(u"Event"_s);
    m_sentence->setWordWrap(true);
    m_sentence->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* story = new QFrame;
    setKind(story, u"story"_s);
    story->setLayout(makeColumn({{m_sentence, 1}, m_arithmetic}, {.margins = {14, 3, 14, 8}, .spacing = 0}));
    const auto fitText = [this, story] { story->setFixedHeight(m_bench.theme().scaled(64)); };
    connect(&m_bench.appearance, &Appearance::changed, this, fitText);
    fitText();
    auto* below = makeColumn({story, makeRow({{m_transport, 1}, m_quiz}, {.spacing = 6})},
                             {.margins = {10, 0, 10, 6}, .spacing = 6});
    setLayout(makeColumn(
        {unlessPresenting(makeColumn({m_measures}), m_bench.appearance), {m_viewStack, 5}, {m_layouts, 4}, below},
        {.spacing = 4}));
}

void AllocatorTab::connectQuiz() {
    for (AllocatorView* each : std::array<AllocatorView*, 2>{m_buddyView, m_heapView})
        connect(each, &AllocatorView::freeBlockClicked, m_quiz, &RequestQuiz::answerWith);
    connect(m_quiz->command(), &QAction::triggered, this,
            [this](bool predicts) { predicts ? startPredicting({}) : showPosition(); });
    connect(m_quiz, &RequestQuiz::answered, this, [this](std::size_t request) {
        setPosition(decidingPosition(*m_run, request));
        view().setFocus();
        Q_EMIT changed();
    });
}

void AllocatorTab::startPredicting(Guesses guesses) {
    if (!m_quiz->command()->isEnabled()) return;
    const std::size_t next = guesses.empty() ? 0 : std::min(guesses.rbegin()->first + 1, m_run->outcomes().size());
    m_transport->reset(m_transport->last(), stepOf(m_run->startOf(next)));
    m_quiz->setRun(m_run, std::move(guesses));
    m_quiz->command()->setChecked(true);
    showPosition();
    Q_EMIT changed();
}

TabParts AllocatorTab::parts() {
    return {.sidebar = m_requests,
            .session = m_runJob.followsDocument() ? nullptr : &m_session,
            .showsTensors = false,
            .hint = isComparing() ? u"Predict needs a single allocator: untick the others under Compare."_s : QString(),
            .exportCommands = {m_exportSeries},
            .planCommands = m_transport->commands() + QList{m_quiz->command()}};
}

void AllocatorTab::launchWith(const LoadedFile& file) {
    if (!m_session.canOpen(file)) m_runJob.setFollowsDocument(true);
}

void AllocatorTab::showPage(const LessonPage& page) {
    if (page.request) m_runJob.rerun(Seek::BeforeRequest, *page.request);
    if (page.task && page.task->predicted && m_bench.session.document().tensors.empty()) startPredicting({});
}

void AllocatorTab::describePage(LessonPage& page) const {
    page = {.content = jsonOf(m_run->script()),
            .view = page.view,
            .request = currentMoment() ? currentMoment()->request + 1 : 0};
}

void AllocatorTab::resume(const PageWork& work) {
    if (!work.guesses.empty() && m_bench.session.document().tensors.empty()) startPredicting(work.guesses);
}

void AllocatorTab::describeLearner(LearnerState& learner) const {
    learner.run = m_run.get();
    if (!learner.givenScript.requests.empty()) learner.guesses = m_quiz->guesses();
}

AllocatorView& AllocatorTab::view() const {
    return m_run->script().config.type->takes(AllocatorSetting::Buddy) && !isComparing() ? *m_buddyView : *m_heapView;
}

int AllocatorTab::stepOf(std::size_t position) const {
    return static_cast<int>(isComparing() && position > 0 ? m_run->momentBefore(position)->request + 1 : position);
}

std::size_t AllocatorTab::position() const {
    const auto step = static_cast<std::size_t>(m_transport->position());
    return isComparing() ? m_run->startOf(step) : step;
}

void AllocatorTab::setPosition(std::size_t position) {
    m_transport->setPosition(stepOf(position));
}

const Moment* AllocatorTab::currentMoment() const {
    return m_run->momentBefore(position());
}

const Call* AllocatorTab::callOf(const Moment* moment) const {
    const auto& documentRun = m_runJob.documentRun();
    return documentRun && moment ? &documentRun->workload.calls[moment->request] : nullptr;
}

void AllocatorTab::openSimulatedRun(const Simulation& simulation, const SimulatedRun& run) {
    const AllocatorConfig config{.type = &pytorchType,
                                 .capacity = std::max<Bytes>(simulation.capacity.value_or(run.leastCapacity.high), 1),
                                 .conf = run.conf.empty() ? simulation.recordedConf : run.conf};
    m_runJob.followDocumentWith({config}, Seek::FailureOrPeak);
    Q_EMIT raiseRequested();
}

void AllocatorTab::takeRun(Seek seek, std::size_t request) {
    if (seek == Seek::KeepPlace) {
        request = currentMoment() ? currentMoment()->request + 1 : 0;
        if (m_transport->position() == m_transport->last()) request = m_runJob.run()->outcomes().size();
    }
    m_runs = m_runJob.runs();
    m_run = m_runs.front();
    m_quiz->command()->setChecked(false);
    m_quiz->setRun(isComparing() || m_run->outcomes().empty() || m_run->outcomes().size() > shortScript ? nullptr
                                                                                                        : m_run);
    const bool viewHadFocus = m_viewStack->currentWidget()->hasFocus();
    m_viewStack->setCurrentWidget(&view());
    setFocusProxy(&view());
    if (viewHadFocus) view().setFocus();
    const bool plays = seek == Seek::PlayRequest;
    const bool animates = plays && m_bench.appearance.hasMotion();
    const int start = stepOf(seek == Seek::FailureOrPeak ? failureOrPeakOf(*m_run)
                                                         : m_run->startOf(std::min(request, m_run->outcomes().size())));
    const int end = plays ? stepOf(m_run->outcomes()[request].end) : start;
    m_transport->reset(stepOf(m_run->moments().size()), animates ? start : end);
    showPosition();
    if (animates) m_transport->playUntil(end);
    Q_EMIT changed();
}

void AllocatorTab::showPosition() {
    constexpr int momentMilliseconds = 380;
    m_quiz->showPosition(position());
    if (m_quiz->isAsking()) m_transport->pauseAt(m_transport->position());
    m_heapView->setShowsChart(!m_quiz->isOn());
    m_requests->table().setHidesFuture(m_quiz->isOn());
    view().present(m_runs, position(), qRound(momentMilliseconds / m_transport->speed()));
    RunPicture picture = view().currentPicture();
    const bool empty = m_run->moments().empty();
    if (const ScenePtr& best = m_runJob.layouts().best; best && isComparing())
        picture.measures.push_back(
            {.caption = u"Planned ahead"_s, .value = uiText(formatBytes(best->solution().total()))});
    m_measures->setEntries(picture.measures);
    m_sentence->setText(m_quiz->verdict() + stepPrefix(currentMoment()) + uiText(picture.description.sentence));
    m_sentence->setToolTip(plainTip(m_sentence->text()));
    m_arithmetic->setText(uiText(picture.description.arithmetic));
    if (empty && m_runJob.followsDocument()) {
        m_arithmetic->setText(u"This document makes no requests. Ctrl+Shift+N starts a script of your own."_s);
    } else if (position() == 0) {
        m_arithmetic->setText(empty ? u"Press Enter and type a size to allocate. Click a block to free it."_s
                                    : u"Press → or ← to walk through it, or R to play."_s);
    }
    if (m_quiz->isOn()) m_arithmetic->setText(m_quiz->question());
    setKind(m_arithmetic, m_quiz->isAsking() ? u"heading"_s : u"muted"_s);
    m_arithmetic->setHidden(m_arithmetic->text().isEmpty());
    m_transport->setEnabled(!empty);
    // A run that fails has no layout, and its failure is what there is to see.
    m_layouts->setVisible(m_runJob.documentRun() && !isComparing() && m_run->failures().empty() && !m_quiz->isOn());
    m_layouts->showCall(callOf(currentMoment()));
    m_requests->table().showPosition(position());
}

QString AllocatorTab::stepPrefix(const Moment* moment) const {
    const Call* call = callOf(moment);
    if (!call) return {};
    const Op* op = opAt(m_runJob.documentRun()->problem->graph, call->step);
    return uiText("{} step {}{}: ", call->kind == Call::Kind::Free ? "After" : "For", call->step,
                  op ? " (" + labelOf(*op) + ")" : "");
}

void AllocatorTab::goToSelectedTensor() {
    const auto& documentRun = m_runJob.documentRun();
    const auto origin = m_bench.selection.current();
    const auto item = isVisible() && documentRun && origin ? findItem(*documentRun->problem, *origin) : std::nullopt;
    if (!item) return;
    const auto& calls = documentRun->workload.calls;
    const auto call = std::ranges::find(calls, documentRun->problem->items[*item].block, &Call::block);
    if (call != calls.end()) setPosition(m_run->startOf(call - calls.begin()) + 1);
}

// A document's tensors are freed when it says, so there a click selects the tensor.
void AllocatorTab::freeOrSelect(std::size_t allocation, QPoint position) {
    if (m_quiz->isOn()) return;
    if (const auto& documentRun = m_runJob.documentRun()) {
        const Problem& problem = *documentRun->problem;
        if (const auto block = documentRun->workload.calls[allocation].block)
            m_bench.selection.setItems(problem, std::array{problem.blocks[*block].owner});
    } else if (const auto* moment = currentMoment()) {
        if (const Status done = m_session.freeAfter(moment->request, allocation); !done)
            showRefusalAt(&view(), position, done.error());
    }
}

void AllocatorTab::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
    case Qt::Key_Right:
    case Qt::Key_Space: m_transport->pauseAt(m_transport->position() + 1); break;
    case Qt::Key_Left: m_transport->pauseAt(m_transport->position() - 1); break;
    case Qt::Key_Home: m_transport->pauseAt(0); break;
    case Qt::Key_End: m_transport->pauseAt(m_transport->last()); break;
    case Qt::Key_Return:
    case Qt::Key_Enter: m_requests->startTyping(); break;
    default: Tab::keyPressEvent(event);
    }
}

std::optional<Figure> AllocatorTab::figure(const FigureStyle& style) const {
    const bool ready = !m_runJob.isBusy() && m_runJob.followsDocument() == (m_runJob.documentRun() != nullptr);
    return ready ? std::optional(figureOf(view().currentPicture(), currentMoment(), style)) : std::nullopt;
}

void AllocatorTab::exportSeries() {
    if (const Status taken = takeTyping(*window()); !taken) {
        Q_EMIT failed(uiText("Nothing was exported, since {}.", taken.error().message));
        return;
    }
    const auto figureAfter = [this](std::size_t request, const FigureStyle& style) {
        const std::size_t end = m_run->outcomes()[request].end;
        return figureOf(view().pictureAt(end), m_run->momentBefore(end), style);
    };
    Q_EMIT exportRequested({u"Export a Figure for Each Request"_s, "request", m_run->outcomes().size(), figureAfter});
}

Figure AllocatorTab::figureOf(const RunPicture& picture, const Moment* moment, const FigureStyle& style) const {
    const Script& script = m_run->script();
    const QString title = moment ? uiText("{}. {}", moment->request + 1, describe(script.requests[moment->request]))
                                 : uiText("{}, at the start", titleOf(script.config));
    QStringList measures;
    for (const auto& entry : picture.measures) measures << entry.caption + u' ' + entry.value;
    const QString sentence = stepPrefix(moment) + uiText(picture.description.sentence);
    const int indent = &view() == m_buddyView ? style.theme.scaled(rowLabelWidth) : 14;
    const auto paint = [=](QPainter& painter) {
        const Theme& theme = style.theme;
        const QRectF area = withinMargins(style.size);
        const double left = area.left() + indent;
        const double line = theme.scaled(26);
        const auto write = [&](double top, const QFont& font, const QColor& ink, const QString& text) {
            painter.setFont(font);
            painter.setPen(ink);
            drawFitted(painter, {left, top, area.right() - left, line}, Qt::AlignLeft, text);
        };
        write(area.top(), theme.headingFont, theme.text, style.titleOr(title));
        write(area.top() + line, theme.font, theme.muted, measures.join(u"     "_s));
        write(area.bottom() - line, theme.font, theme.muted, uiText(picture.description.arithmetic));
        const double height = wrappedHeight(theme.font, sentence, area.right() - left);
        painter.setPen(theme.text);
        painter.drawText(QRectF(left, area.bottom() - line - height, area.right() - left, height), Qt::TextWordWrap,
                         sentence);
        picture.paint(painter, area.adjusted(0, 2 * line + 6, 0, -line - height - 10), theme);
    };
    return {style.size, style.theme.card, paint};
}

}  // namespace stowage::ui
