#include "ui/buddy/buddy_page.h"

#include "core/alloc/buddy/description.h"
#include "ui/canvas/axes_painter.h"
#include "ui/canvas/plan_painter.h"
#include "ui/look/value_edit.h"
#include "ui/look/widgets.h"
#include "ui/panels/figure_strip.h"
#include "ui/panels/transport.h"

#include <QBoxLayout>
#include <QKeyEvent>

namespace stowage::ui {
namespace {

constexpr int eventMilliseconds = 380;

std::vector<FigureStrip::Entry> measuresOf(const BuddyConfig& config, const BuddyState& state) {
    const auto size = [&](Units units) { return shown(formatBytes(config.bytes(units))); };
    std::vector<FigureStrip::Entry> entries{
        {.caption = u"Space"_s, .value = size(config.units())},
        {.caption = u"In use"_s, .value = size(config.units() - state.free)},
        {.caption = u"Free"_s, .value = size(state.free) + shown(" · {}%", state.percentFree)},
        {.caption = u"Largest free block"_s, .value = size(state.largestFree)},
        {.caption = u"Waste inside"_s,
         .value = shown(formatBytes(state.wasted)),
         .help = u"Handed out beyond what was asked for."_s},
        {.caption = u"Fragmentation"_s,
         .value = shown(formatPercent(state.free - state.largestFree, state.free)),
         .help = u"The share of the free bytes that lie outside the largest free block."_s}};
    if (config.trim) entries.push_back({.caption = u"Saved by trimming"_s, .value = shown(formatBytes(state.saved))});
    return entries;
}

}  // namespace

BuddyPage::BuddyPage(Workbench& bench)
    : m_bench(bench),
      m_buddy(bench.buddy),
      m_measures(new FigureStrip(bench.appearance)),
      m_canvas(new BuddyCanvas(bench.appearance)),
      m_plan(new PlanCanvas(bench, m_planCamera, bench.selection, PlanCanvas::Use::Viewing)),
      m_sentence(makeLabel()),
      m_arithmetic(new ElidedLabel(u"muted"_s)),
      m_transport(new Transport(u"Buddy events"_s, 1100)) {
    setFocusProxy(m_canvas);
    m_measures->setAccessibleName(u"Measures"_s);
    m_plan->setAccessibleName(u"Driving plan"_s);
    m_sentence->setAccessibleName(u"Event"_s);
    m_sentence->setWordWrap(true);
    m_sentence->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* story = new QFrame;
    setKind(story, u"story"_s);
    auto* lines = new QVBoxLayout(story);
    lines->setContentsMargins(14, 3, 14, 8);
    lines->setSpacing(0);
    lines->addWidget(m_sentence, 1);
    lines->addWidget(m_arithmetic);
    const auto fitText = [this, story] { story->setFixedHeight(m_bench.theme().scaled(64)); };
    connect(&bench.appearance, &Appearance::changed, this, fitText);
    fitText();
    auto* below = new QVBoxLayout;
    below->setContentsMargins(10, 0, 10, 6);
    below->setSpacing(6);
    below->addWidget(story);
    below->addWidget(m_transport);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(4);
    layout->addWidget(m_measures);
    layout->addWidget(m_canvas, 5);
    layout->addWidget(m_plan, 3);
    layout->addLayout(below);

    connect(m_transport, &Transport::moved, this, &BuddyPage::showPosition);
    connect(&m_buddy, &BuddySession::runChanged, this, &BuddyPage::takeRun);
    connect(&bench.planning, &Planning::sceneChanged, this, &BuddyPage::showPlan);
    connect(&bench.selection, &Selection::changed, this, &BuddyPage::goToSelectedTensor);
    connect(m_canvas, &BuddyCanvas::allocationClicked, this, &BuddyPage::free);
    takeRun(BuddySession::Cue::Before, 0);
}

QList<QAction*> BuddyPage::commands() const {
    return m_transport->commands();
}

void BuddyPage::setPosition(std::size_t position) {
    m_transport->setPosition(static_cast<int>(position));
}

void BuddyPage::takeRun(BuddySession::Cue cue, std::size_t request) {
    const BuddyRun& run = *m_buddy.run();
    std::size_t position = run.startOf(std::min(request, run.outcomes().size()));
    if (const BuddyShot before = m_canvas->shot(); cue == BuddySession::Cue::Stay && before.run) {
        const std::size_t done = before.moment() ? before.moment()->request + 1 : 0;
        position = before.state->position == before.run->moments().size()
                       ? run.moments().size()
                       : run.startOf(std::min(done, run.outcomes().size()));
    }
    const bool plays = cue == BuddySession::Cue::Play;
    const auto end = static_cast<int>(plays ? run.outcomes()[request].end : 0);
    m_transport->reset(static_cast<int>(run.moments().size()),
                       plays && !m_bench.appearance.hasMotion() ? end : static_cast<int>(position));
    showPosition();
    if (plays && m_bench.appearance.hasMotion()) m_transport->playUntil(end);
}

void BuddyPage::showPosition() {
    const auto position = static_cast<std::size_t>(m_transport->position());
    m_canvas->present(m_buddy.run(), position, qRound(eventMilliseconds / m_transport->speed()));
    const BuddyShot shot = m_canvas->shot();
    const StepDescription description = describeStep(*shot.run, *shot.state);
    const bool empty = shot.run->moments().empty();
    m_measures->setEntries(measuresOf(shot.run->config(), *shot.state));
    m_sentence->setText(stepOf(shot) + shown(description.sentence));
    m_sentence->setToolTip(plainTip(m_sentence->text()));
    m_arithmetic->setText(shown(description.arithmetic));
    if (position == 0)
        m_arithmetic->setText(empty ? u"Press Enter and type a size to allocate. Click a block to free it."_s
                                    : u"Press → or ← to walk through it, or R to play."_s);
    m_transport->setEnabled(!empty);
    showPlan();
    Q_EMIT moved(position);
}

QString BuddyPage::stepOf(const BuddyShot& shot) const {
    if (!m_buddy.problem() || !shot.moment()) return {};
    const RuntimeRequest& arrival = m_buddy.arrivals()[shot.moment()->request];
    const Op* op = opAt(m_buddy.problem()->graph, arrival.step);
    return shown("{} step {}{}: ", arrival.frees ? "After" : "For", arrival.step, op ? " (" + labelOf(*op) + ")" : "");
}

void BuddyPage::showPlan() {
    const ScenePtr scene = m_buddy.problem() ? m_bench.planning.scene() : nullptr;
    m_plan->setVisible(m_buddy.problem() != nullptr);
    if (scene != m_plan->scene()) {
        m_plan->setScene(scene);
        if (scene) m_planCamera.setWorld(worldOf(std::array{scene.get()}));
    }
    const auto* moment = m_canvas->shot().moment();
    if (!scene || &scene->problem() != m_buddy.problem().get() || !moment) {
        m_plan->setStaging({});
        return;
    }
    const RuntimeRequest arrival = m_buddy.arrivals()[moment->request];
    const Box box = scene->boxOf(scene->problem().blocks[arrival.block].owner);
    m_planCamera.keepInSight({{arrival.step, arrival.step}, box.offset, box.size, box.arena});
    m_plan->setStaging(
        {.isFaded = [=](ItemId item) { return !scene->problem().items[item].life.contains(arrival.step); },
         .overlay =
             [=](QPainter& painter, const Viewport& viewport, const Theme& theme) {
                 const QRectF column = columnOf(arrival.step, viewport);
                 painter.fillRect(column, withAlpha(theme.accent, 0.12));
                 painter.fillRect(
                     QRectF((arrival.frees ? column.right() : column.left()) - 1, column.top(), 2, column.height()),
                     theme.accent);
                 paintOutline(painter, viewport.rectOf(box), viewport, QPen(theme.accent, 2));
             }});
}

void BuddyPage::goToSelectedTensor() {
    const auto& problem = m_buddy.problem();
    const auto origin = m_bench.selection.current();
    const auto item = isVisible() && problem && origin ? findItem(*problem, *origin) : std::nullopt;
    if (!item) return;
    const auto& arrivals = m_buddy.arrivals();
    const auto arrival = std::ranges::find(arrivals, problem->items[*item].block, &RuntimeRequest::block);
    if (arrival != arrivals.end()) setPosition(m_buddy.run()->startOf(arrival - arrivals.begin()) + 1);
}

// A document's tensors are freed when it says, so there a click selects the tensor.
void BuddyPage::free(std::size_t allocation, QPoint position) {
    if (const auto& problem = m_buddy.problem()) {
        m_bench.selection.setItems(*problem, std::array{problem->blocks[m_buddy.arrivals()[allocation].block].owner});
    } else if (const auto* moment = m_canvas->shot().moment()) {
        if (const Status done = m_buddy.freeAfter(moment->request, allocation); !done)
            showRefusalAt(m_canvas, position, done.error());
    }
}

void BuddyPage::keyPressEvent(QKeyEvent* event) {
    switch (event->key()) {
    case Qt::Key_Right:
    case Qt::Key_Space: m_transport->pauseAt(m_transport->position() + 1); break;
    case Qt::Key_Left: m_transport->pauseAt(m_transport->position() - 1); break;
    case Qt::Key_Home: m_transport->pauseAt(0); break;
    case Qt::Key_End: m_transport->pauseAt(m_transport->last()); break;
    case Qt::Key_Return:
    case Qt::Key_Enter: Q_EMIT typingRequested(); break;
    default: Page::keyPressEvent(event);
    }
}

void BuddyPage::showEvent(QShowEvent* /*event*/) {
    showPosition();
}

std::optional<Figure> BuddyPage::figure(QSize size) const {
    const bool ready = !m_buddy.isBusy() && m_buddy.followsDocument() == (m_buddy.problem() != nullptr);
    return ready ? std::optional(figureOf(m_canvas->shot(), size)) : std::nullopt;
}

Figure BuddyPage::figureAfter(std::size_t request, QSize size) const {
    const auto& run = m_buddy.run();
    return figureOf({run,
                     std::make_shared<const BuddyState>(*run, run->outcomes()[request].end),
                     {0, static_cast<double>(run->config().units())}},
                    size);
}

Figure BuddyPage::figureOf(const BuddyShot& shot, QSize size) const {
    QString title = u"Buddy space"_s;
    if (const auto* moment = shot.moment())
        title = shown("{}. {}", moment->request + 1, describe(shot.run->script().requests[moment->request]));
    QStringList measures;
    for (const auto& entry : measuresOf(shot.run->config(), *shot.state))
        measures << entry.caption + u' ' + entry.value;
    const StepDescription description = describeStep(*shot.run, *shot.state);
    const auto paint = [=, theme = m_bench.theme(),
                        sentence = stepOf(shot) + shown(description.sentence)](QPainter& painter) {
        const QRectF area = withinMargins(size);
        const double left = addressesWithin(area, theme).left;
        const auto write = [&](double top, const QFont& font, const QColor& ink, const QString& text) {
            painter.setFont(font);
            painter.setPen(ink);
            drawFitted(painter, {left, top, area.right() - left, 26}, Qt::AlignLeft, text);
        };
        write(area.top(), theme.figureFont, theme.text, title);
        write(area.top() + 26, theme.font, theme.muted, measures.join(u"     "_s));
        write(area.bottom() - 52, theme.font, theme.text, sentence);
        write(area.bottom() - 28, theme.font, theme.muted, shown(description.arithmetic));
        const QRectF space = area.adjusted(0, 58, -area.width() / 6, -58);
        paintBuddySpace(painter, shot, space, theme);
        paintFreeLists(painter, shot, {space.topRight(), QPointF(area.right(), space.bottom())}, theme);
    };
    return {size, m_bench.theme().card, paint};
}

}  // namespace stowage::ui
