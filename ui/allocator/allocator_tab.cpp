#include "ui/allocator/allocator_tab.h"

#include "core/lesson/lesson.h"
#include "core/lesson/marking.h"
#include "ui/allocator/request_panel.h"
#include "ui/canvas/axes_painter.h"
#include "ui/canvas/plan_painter.h"
#include "ui/look/layouts.h"
#include "ui/look/widgets.h"
#include "ui/panels/transport.h"

#include <QAction>
#include <QKeyEvent>
#include <QStackedWidget>

namespace stowage::ui {

AllocatorTab::AllocatorTab(const TabContext& context)
    : m_bench(context.bench),
      m_views(makeAllocatorViews(m_bench.appearance)),
      m_viewStack(new QStackedWidget),
      m_requests(new RequestPanel(m_bench, m_session, m_views)),
      m_measures(new MetricStrip(m_bench.appearance)),
      m_plan(new PlanCanvas(m_bench, m_planCamera, m_bench.selection, PlanCanvas::Use::Viewing)),
      m_sentence(makeLabel()),
      m_arithmetic(new ElidedLabel(u"muted"_s)),
      m_transport(new Transport(uiText("{} events", allocatorTypeOf(m_session.script().config).title), 1100)),
      m_exportSeries(new QAction(u"Export a Figure for Each Re&quest…"_s, this)) {
    m_bench.sessions.push_back(&m_session);
    m_bench.activities.push_back(&m_runJob);
    for (AllocatorView* each : m_views) {
        m_viewStack->addWidget(each);
        connect(each, &AllocatorView::allocationClicked, this, &AllocatorTab::freeOrSelect);
    }
    layOut();
    connect(m_transport, &Transport::moved, this, &AllocatorTab::showPosition);
    connect(m_requests, &RequestPanel::finished, this, qOverload<>(&QWidget::setFocus));
    connect(&m_requests->table(), &RequestTable::positionChosen, this, &AllocatorTab::setPosition);
    connect(m_exportSeries, &QAction::triggered, this, &AllocatorTab::exportSeries);
    connect(&m_session, &EditSession::opened, this, [this] {
        Q_EMIT raiseRequested();
        if (m_session.script().requests.empty()) m_requests->startTyping();
    });
    connect(&m_runJob, &RunJob::runChanged, this, &AllocatorTab::takeRun);
    connect(&m_runJob, &RunJob::failed, this, &Tab::failed);
    connect(&m_bench.session, &Session::opened, this, [this] {
        // A blank document makes no requests, and following it would leave no way to type any.
        if (m_runJob.followsDocument() && m_bench.session.document().tensors.empty())
            m_runJob.setFollowsDocument(false);
    });
    connect(&m_bench.selection, &Selection::changed, this, &AllocatorTab::goToSelectedTensor);
    takeRun(Seek::BeforeRequest, 0);
}

void AllocatorTab::layOut() {
    m_measures->setAccessibleName(u"Measures"_s);
    m_plan->setAccessibleName(u"Driving plan"_s);
    m_sentence->setAccessibleName(u"Event"_s);
    m_sentence->setWordWrap(true);
    m_sentence->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* story = new QFrame;
    setKind(story, u"story"_s);
    story->setLayout(makeColumn({{m_sentence, 1}, m_arithmetic}, {.margins = {14, 3, 14, 8}, .spacing = 0}));
    const auto fitText = [this, story] { story->setFixedHeight(m_bench.theme().scaled(64)); };
    connect(&m_bench.appearance, &Appearance::changed, this, fitText);
    fitText();
    auto* below = makeColumn({story, m_transport}, {.margins = {10, 0, 10, 6}, .spacing = 6});
    setLayout(makeColumn({m_measures, {m_viewStack, 5}, {m_plan, 3}, below}, {.spacing = 4}));
}

TabParts AllocatorTab::parts() {
    return {.sidebar = m_requests,
            .session = m_runJob.followsDocument() ? nullptr : &m_session,
            .showsTensors = false,
            .exportCommands = {m_exportSeries},
            .planCommands = m_transport->commands()};
}

void AllocatorTab::launchWith(const LoadedFile& file) {
    if (!m_session.canOpen(file)) m_runJob.setFollowsDocument(true);
}

void AllocatorTab::showPage(const LessonPage& page) {
    if (page.request) m_runJob.rerun(Seek::BeforeRequest, *page.request);
}

void AllocatorTab::describeLearner(LearnerState& learner) const {
    learner.run = m_run.get();
}

void AllocatorTab::setPosition(std::size_t position) {
    m_transport->setPosition(static_cast<int>(position));
}

const Moment* AllocatorTab::currentMoment() const {
    return m_run->momentBefore(m_transport->position());
}

void AllocatorTab::takeRun(Seek seek, std::size_t request) {
    if (seek == Seek::KeepPlace) {
        request = currentMoment() ? currentMoment()->request + 1 : 0;
        if (m_transport->position() == m_transport->last()) request = m_runJob.run()->outcomes().size();
    }
    m_run = m_runJob.run();
    m_viewStack->setCurrentWidget(&view());
    setFocusProxy(&view());
    const bool plays = seek == Seek::PlayRequest;
    const bool animates = plays && m_bench.appearance.hasMotion();
    const auto start = static_cast<int>(m_run->startOf(std::min(request, m_run->outcomes().size())));
    const int end = plays ? static_cast<int>(m_run->outcomes()[request].end) : start;
    m_transport->reset(static_cast<int>(m_run->moments().size()), animates ? start : end);
    showPosition();
    if (animates) m_transport->playUntil(end);
    Q_EMIT changed();
}

void AllocatorTab::showPosition() {
    constexpr int momentMilliseconds = 380;
    const auto position = static_cast<std::size_t>(m_transport->position());
    view().present(m_run, position, qRound(momentMilliseconds / m_transport->speed()));
    const RunPicture picture = view().currentPicture();
    const bool empty = m_run->moments().empty();
    m_measures->setEntries(picture.measures);
    m_sentence->setText(stepPrefix(currentMoment()) + uiText(picture.description.sentence));
    m_sentence->setToolTip(plainTip(m_sentence->text()));
    m_arithmetic->setText(uiText(picture.description.arithmetic));
    if (empty && m_runJob.followsDocument()) {
        m_arithmetic->setText(u"This document makes no requests. Ctrl+Shift+N starts a script of your own."_s);
    } else if (position == 0) {
        m_arithmetic->setText(empty ? u"Press Enter and type a size to allocate. Click a block to free it."_s
                                    : u"Press → or ← to walk through it, or R to play."_s);
    }
    m_transport->setEnabled(!empty);
    showPlan();
    m_requests->table().showPosition(position);
}

QString AllocatorTab::stepPrefix(const Moment* moment) const {
    if (!m_runJob.problem() || !moment) return {};
    const BlockRequest& request = m_runJob.blockRequests()[moment->request];
    const Op* op = opAt(m_runJob.problem()->graph, request.step);
    return uiText("{} step {}{}: ", request.frees ? "After" : "For", request.step, op ? " (" + labelOf(*op) + ")" : "");
}

void AllocatorTab::showPlan() {
    const Result<ScenePtr>& layout = m_runJob.layout();
    const ScenePtr scene = layout.value_or(nullptr);
    m_plan->setPlaceholder(layout ? QString()
                                  : asSentence(uiText("its layout cannot be drawn: {}", layout.error().message)));
    m_plan->setVisible(m_runJob.problem() != nullptr);
    if (scene != m_plan->scene()) {
        m_plan->setScene(scene);
        if (scene) m_planCamera.setWorld(worldOf(std::array{scene.get()}));
    }
    const auto* moment = currentMoment();
    if (!scene || !moment) {
        m_plan->setPaintOptions({.isFaded = [](ItemId /*item*/) { return true; }});
        return;
    }
    const BlockRequest request = m_runJob.blockRequests()[moment->request];
    const Box box = scene->boxOf(scene->problem().blocks[request.block].owner);
    m_planCamera.keepInSight({{request.step, request.step}, box.offset, box.size, box.arena});
    // Only the blocks that the space holds during this request are in full colour.
    const auto isFaded = [=](ItemId item) {
        const BlockId block = scene->problem().items[item].block;
        const Lifetime life = scene->problem().blocks[block].life;
        return request < BlockRequest{life.first, false, block} || BlockRequest{life.last, true, block} < request;
    };
    const auto paintCursor = [=](QPainter& painter, const Viewport& viewport, const Theme& theme) {
        const QRectF column = columnOf(request.step, viewport);
        const double edge = request.frees ? column.right() : column.left();
        painter.fillRect(column, withAlpha(theme.accent, 0.12));
        painter.fillRect(QRectF(edge - 1, column.top(), 2, column.height()), theme.accent);
        paintOutline(painter, viewport.rectOf(box), viewport, QPen(theme.accent, 2));
    };
    m_plan->setPaintOptions({.isFaded = isFaded, .overlay = paintCursor});
}

void AllocatorTab::goToSelectedTensor() {
    const auto& problem = m_runJob.problem();
    const auto origin = m_bench.selection.current();
    const auto item = isVisible() && problem && origin ? findItem(*problem, *origin) : std::nullopt;
    if (!item) return;
    const auto& blockRequests = m_runJob.blockRequests();
    const auto request = std::ranges::find(blockRequests, problem->items[*item].block, &BlockRequest::block);
    if (request != blockRequests.end()) setPosition(m_run->startOf(request - blockRequests.begin()) + 1);
}

// A document's tensors are freed when it says, so there a click selects the tensor.
void AllocatorTab::freeOrSelect(std::size_t allocation, QPoint position) {
    if (const auto& problem = m_runJob.problem()) {
        const BlockId block = m_runJob.blockRequests()[allocation].block;
        m_bench.selection.setItems(*problem, std::array{problem->blocks[block].owner});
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

std::optional<Figure> AllocatorTab::figure(QSize size) const {
    const bool ready = !m_runJob.isBusy() && m_runJob.followsDocument() == (m_runJob.problem() != nullptr);
    return ready ? std::optional(figureOf(view().currentPicture(), currentMoment(), size)) : std::nullopt;
}

void AllocatorTab::exportSeries() {
    if (const Status taken = takeTyping(*window()); !taken) {
        Q_EMIT failed(uiText("Nothing was exported, since {}.", taken.error().message));
        return;
    }
    const auto figureAfter = [this](std::size_t request, QSize size) {
        const std::size_t end = m_run->outcomes()[request].end;
        return figureOf(view().pictureAt(end), m_run->momentBefore(end), size);
    };
    Q_EMIT exportRequested({u"Export a Figure for Each Request"_s, "request", m_run->outcomes().size(), figureAfter});
}

Figure AllocatorTab::figureOf(const RunPicture& picture, const Moment* moment, QSize size) const {
    const Script& script = m_run->script();
    const QString title = moment ? uiText("{}. {}", moment->request + 1, describe(script.requests[moment->request]))
                                 : uiText("{} space", allocatorTypeOf(script.config).title);
    QStringList measures;
    for (const auto& entry : picture.measures) measures << entry.caption + u' ' + entry.value;
    const QString sentence = stepPrefix(moment) + uiText(picture.description.sentence);
    const auto paint = [=, theme = m_bench.theme()](QPainter& painter) {
        const QRectF area = withinMargins(size);
        const double left = area.left() + theme.scaled(rowLabelWidth);
        const auto write = [&](double top, const QFont& font, const QColor& ink, const QString& text) {
            painter.setFont(font);
            painter.setPen(ink);
            drawFitted(painter, {left, top, area.right() - left, 26}, Qt::AlignLeft, text);
        };
        write(area.top(), theme.headingFont, theme.text, title);
        write(area.top() + 26, theme.font, theme.muted, measures.join(u"     "_s));
        write(area.bottom() - 52, theme.font, theme.text, sentence);
        write(area.bottom() - 28, theme.font, theme.muted, uiText(picture.description.arithmetic));
        picture.paint(painter, area.adjusted(0, 58, 0, -58), theme);
    };
    return {size, m_bench.theme().card, paint};
}

}  // namespace stowage::ui
