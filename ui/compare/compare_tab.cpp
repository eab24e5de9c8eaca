#include "ui/compare/compare_tab.h"

#include "core/lower/option_change.h"
#include "core/model/nesting.h"
#include "core/pipeline/pipeline.h"
#include "core/verify/verdict.h"
#include "ui/canvas/plan_figure.h"
#include "ui/look/file_dialogs.h"
#include "ui/look/layouts.h"
#include "ui/look/widgets.h"
#include "ui/panels/metric_strip.h"
#include "ui/panels/option_controls.h"
#include "ui/panels/planner_summaries.h"
#include "ui/plan/replay_bar.h"
#include "ui/scene/properties.h"

#include <QComboBox>
#include <QGridLayout>
#include <QScopedValueRollback>
#include <QToolButton>

namespace stowage::ui {
namespace {

// The planners come after the first row, then these two, and last the other file if there is one.
constexpr int originalRow = 0;
constexpr std::array<QStringView, 2> fileRows{u"An earlier file…", u"A later file…"};

PaintOptions fadeUnchanged(const std::shared_ptr<const Difference>& difference, const Difference::Side& side) {
    return {.isFaded = [difference, &side](ItemId item) { return side.changes[item] == Difference::Change::None; }};
}

QString describeGrowth(Bytes before, Bytes after) {
    if (before == after) return u"same size"_s;
    return uiText("{} · {}", formatByteChange(after - before), formatPercent(std::abs(after - before), before));
}

MetricStrip::Entry growthEntry(const QString& caption, Bytes before, Bytes after) {
    MetricStrip::Tone tone = isWorthwhile(before - after, before) ? MetricStrip::Tone::Good : MetricStrip::Tone::Plain;
    if (after > before) tone = MetricStrip::Tone::Bad;
    return {.caption = caption,
            .value = describeGrowth(before, after),
            .detail = uiText(formatExactBytes(after - before)),
            .tone = tone};
}

QString describeCategoryChanges(std::span<const Change> changes) {
    QStringList parts;
    for (const Change& change : changes) parts << uiText("{} {}", change.name, formatByteChange(change.growth()));
    return parts.join(u" · "_s);
}

// For a trace, the caption says whether the figure is that of the run or of a static plan.
MetricStrip::Entry sideEntry(QString caption, const Solution& solution) {
    if (solution.problem().capabilities.hasTrace)
        caption += isRecordedRun(solution) ? u", recorded run"_s : u", static plan"_s;
    const Bytes footprint = footprintOf(solution);
    return {caption, uiText(formatBytes(footprint)), uiText(formatExactBytes(footprint))};
}

// Two plans can be compared only if both count the whole arena or neither does.
Document onTarget(Document document, const std::optional<std::string>& target) {
    if (document.options.target == target) return document;
    if (auto change = changeOptions(document, withTarget(document.options, target)))
        applyEdit(document, std::move(change->edit));
    return document;
}

// The other file is planned as this one is, as far as it can be.
Document plannedAlike(const Problem& other, const Options& options, const Planner& planner) {
    Options alike{.alignment = options.alignment};
    if (other.capabilities.hasDataFlow)
        alike = {.alignment = options.alignment, .reuse = options.reuse, .io = options.io};
    if (options.pool && findPool(other.document, *options.pool)) alike.pool = options.pool;
    if (other.capabilities.canResize && !other.capabilities.hasTrace &&
        other.document.dimensions.size() >= options.dims.size())
        alike.dims = options.dims;
    if (!planner.appliesTo || planner.appliesTo(other)) alike.planner = planner.id;
    const Document document = onTarget(other.document, options.target);
    return loadDocument({.document = document}, {.overrides = alike}).value_or(document);
}

}  // namespace

CompareTab::CompareTab(const TabContext& context)
    : CanvasTab(context.bench, PlanCanvas::Use::Viewing),
      m_left(new PlanCanvas(bench(), camera(), m_leftSelection, PlanCanvas::Use::Viewing)),
      m_leftChoice(makeComboBox(u"Left"_s)),
      m_rightChoice(makePlannerBox(bench())),
      m_summary(new MetricStrip(bench().appearance)),
      m_changes(new ElidedLabel(u"muted"_s)),
      m_replay(new ReplayBar(bench(), {m_left, &canvas()}, camera())),
      m_changeTable(new ChangeTable(bench().appearance)) {
    m_changeTable->setParent(this);  // The window takes the table over when it first shows it.
    m_changeTable->hide();
    m_left->setAccessibleName(u"Left plan"_s);
    m_summary->setAccessibleName(u"Comparison"_s);
    m_rightChoice->setAccessibleName(u"Right"_s);
    QToolButton* select = makeButton(u"Select what differs"_s, {}, [this] {
        if (isReady()) bench().selection.setItems(canvas().scene()->problem(), changedItems());
    });
    QToolButton* cancel = makeButton(u"Cancel"_s, {}, [this] { m_loader.cancel(); }, u"flat"_s);
    cancel->hide();
    auto* footer =
        makeRow({select, {m_changes, 1}, cancel, makeButton(m_replay->startCommand())}, {.margins = {10, 0, 10, 4}});
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(4);
    grid->addWidget(unlessPresenting(makeColumn({m_summary}), bench().appearance), 0, 0, 1, 2);
    for (const int column : {0, 1}) {
        grid->addWidget(column == 0 ? m_leftChoice : m_rightChoice, 1, column, Qt::AlignHCenter);
        grid->addWidget(column == 0 ? m_left : &canvas(), 2, column);
        grid->setColumnStretch(column, 1);
    }
    grid->setRowStretch(2, 1);
    grid->addWidget(unlessPresenting(footer, bench().appearance), 3, 0, 1, 2);
    grid->addWidget(m_replay, 4, 0, 1, 2);
    connect(m_replay, &ReplayBar::ended, this, &CompareTab::fadeWhatIsAlike);

    showPlannerSummariesIn(*m_leftChoice);
    connect(m_leftChoice, &QComboBox::activated, this, &CompareTab::chooseLeft);
    connect(&m_loader, &Loader::loaded, this, &CompareTab::takeOtherFile);
    connect(&m_loader, &Loader::failed, this, &Tab::failed);
    connect(&m_loader, &Activity::progressed, this, [this, cancel] {
        cancel->setVisible(m_loader.isBusy());
        m_changes->setText(m_loader.isBusy()
                               ? m_loader.description() + uiText("… {:.0f}%", 100 * m_loader.fraction().value_or(0))
                               : QString());
    });
    connect(&bench().session, &Session::opened, this, [this] {
        m_leftWasChosen = false;
        m_other = {};
        m_loader.cancel();
        m_listed.clear();
        m_leftChoice->clear();
        m_leftPlanning.clear();
        present(nullptr, nullptr, nullptr);
    });
    connect(&bench().planJob, &PlanJob::sceneChanged, this, &CompareTab::planLeft);
    connect(&bench().planJob, &Activity::progressed, this, [this] {
        if (!m_leftWasChosen && !bench().planJob.isBusy()) planLeft();  // Only now are all the totals known.
    });
    connect(&m_leftPlanning, &PlanJob::sceneChanged, this, &CompareTab::compare);
    connect(&m_leftPlanning, &PlanJob::failed, this, [this](const QString& message) {
        present(nullptr, nullptr, nullptr);
        m_left->setPlaceholder(message);
        m_leftFailure = message;
    });
    connect(&bench().selection, &Selection::changed, this, [this] { mirrorSelection(true); });
    connect(&m_leftSelection, &Selection::changed, this, [this] { mirrorSelection(false); });
}

void CompareTab::showEvent(QShowEvent* /*event*/) {
    planLeft();
}

void CompareTab::hideEvent(QHideEvent* /*event*/) {
    m_leftPlanning.cancel();
    m_jobs.cancel();
}

bool CompareTab::isCurrent() const {
    const PlanJob& right = bench().planJob;
    return right.sceneIsCurrent() && m_leftPlanning.sceneIsFinal() && right.scene() == canvas().scene() &&
           m_leftPlanning.scene() == m_left->scene();
}

bool CompareTab::comparesWithOriginal() const {
    return m_leftChoice->currentIndex() == originalRow;
}

bool CompareTab::comparesWithFile() const {
    return m_other.problem && m_leftChoice->currentIndex() == m_leftChoice->count() - 1;
}

// The blocks of two runs have nothing but their numbers to be matched by.
bool CompareTab::comparesRuns() const {
    return comparesWithFile() && areTraces(m_left->scene()->problem(), canvas().scene()->problem());
}

void CompareTab::chooseLeft(int row) {
    const auto fileRow = row - 1 - std::ssize(m_listed);
    if (fileRow < 0 || fileRow >= std::ssize(fileRows)) {
        m_leftWasChosen = true;
        planLeft();
        return;
    }
    m_leftChoice->setCurrentIndex(m_chosenRow);
    askPathToOpen(this, bench().settings, [this, fileRow](const QString& path) {
        m_asksForLater = fileRow == 1;
        m_loader.open(path);
    });
}

void CompareTab::takeOtherFile(const LoadedFile& file) {
    const auto* problem = std::get_if<ProblemPtr>(&file.content);
    if (!problem) {
        Q_EMIT failed(uiText("{}: this file has no plan to compare with", file.path.toStdString()));
        return;
    }
    m_other = {*problem, m_asksForLater};
    listChoices();
    m_leftChoice->setCurrentIndex(m_leftChoice->count() - 1);
    m_leftWasChosen = true;
    planLeft();
}

void CompareTab::listChoices() {
    m_leftChoice->clear();
    m_leftChoice->addItem(u"Before the edits"_s);
    for (const Planner* planner : m_listed) m_leftChoice->addItem(uiText(planner->title));
    for (const QStringView title : fileRows) m_leftChoice->addItem(title.toString());
    if (m_other.problem)
        m_leftChoice->addItem(uiText("{} ({})", m_other.problem->document.name, m_other.isLater ? "after" : "before"));
}

void CompareTab::offerChoices() {
    const PlanJob& planJob = bench().planJob;
    const auto& summaries = planJob.summaries();
    // An edit can change which planners apply. The user's choice stays if it is still in the list.
    if (!std::ranges::equal(m_listed, summaries, {}, {}, &PlannerSummary::planner)) {
        const QString choice = m_leftChoice->currentText();
        m_listed.clear();
        for (const auto& summary : summaries) m_listed.push_back(summary.planner);
        listChoices();
        m_leftChoice->setCurrentText(choice);
        m_leftWasChosen = m_leftWasChosen && m_leftChoice->currentText() == choice;
    }
    if (m_leftWasChosen) return;
    // After an edit, the left shows the original. Otherwise it shows the greedy planner that differs most.
    const auto contrast = [&](const PlannerSummary& summary) {
        const Bytes total = footprintOf(planJob.scene()->solution());
        return std::pair(summary.planner->greedy && summary.planner != planJob.chosen(),
                         std::abs(summary.total.value_or(total) - total));
    };
    const Document& current = bench().session.document();
    const bool edited = !equalButForPlanner(onTarget(bench().session.asOpened(), current.options.target), current);
    m_leftChoice->setCurrentIndex(
        edited ? originalRow
               : static_cast<int>(std::ranges::max_element(summaries, {}, contrast) - summaries.begin()) + 1);
}

void CompareTab::planLeft() {
    const PlanJob& planJob = bench().planJob;
    m_summary->setEnabled(isCurrent());
    if (!isVisible() || !planJob.sceneIsCurrent()) return;
    offerChoices();
    m_chosenRow = m_leftChoice->currentIndex();
    const Options& options = bench().session.document().options;
    Document document = bench().session.document();
    if (comparesWithFile()) {
        document = plannedAlike(*m_other.problem, options, *planJob.chosen());
    } else if (comparesWithOriginal()) {
        document = onTarget(bench().session.asOpened(), options.target);
        document.options.planner = planJob.chosen()->id;
        document.options.pool = options.pool;
        document.options.steps = options.steps;
    } else {
        document.options.planner = m_listed[m_chosenRow - 1]->id;
    }
    if (m_leftPlanning.colourBy() != planJob.colourBy()) m_leftPlanning.setColourBy(planJob.colourBy());
    m_leftPlanning.setColourKey(planJob.scene()->colouring().key);
    m_leftPlanning.follow(document);
}

TabParts CompareTab::parts() {
    return {.table = m_difference && !m_changeTable->isEmpty() ? m_changeTable : nullptr,
            .planCommands = m_replay->commands()};
}

void CompareTab::compare() {
    m_jobs.cancel();
    m_summary->setEnabled(isCurrent());
    if (!m_leftPlanning.sceneIsCurrent() || !bench().planJob.sceneIsCurrent()) return;
    m_jobs.start([this, left = m_leftPlanning.scene(), right = bench().planJob.scene(),
                  reversed = leftIsLater()](const Job& job) {
        const auto difference = std::make_shared<const Difference>(differenceOf(left->solution(), right->solution()));
        const ChangeLists lists =
            changeListsOf((reversed ? right : left)->problem(), (reversed ? left : right)->problem());
        job.post([=, this] {
            m_changeTable->setLists(lists);
            m_categoryChanges = lists.categories;
            present(left, right, difference);
        });
    });
}

void CompareTab::present(const ScenePtr& left, const ScenePtr& right,
                         const std::shared_ptr<const Difference>& difference) {
    m_difference = difference;
    m_leftFailure.clear();
    const bool isNew = left != m_left->scene() || right != canvas().scene();
    m_left->setScene(left);
    canvas().setScene(right);
    if (isNew) m_replay->takeScenes();
    Q_EMIT changed();
    if (!difference) {
        m_summary->setEntries({});
        m_changes->clear();
        m_left->setPlaceholder({});
        return;
    }
    camera().setWorld(worldOf(std::array{left.get(), right.get()}));
    showSummary(*left, *right);
    if (comparesRuns()) {
        m_leftSelection.clear();
        m_changes->clear();
        return;
    }
    mirrorSelection(true);

    constexpr std::size_t mostNamed = 30;
    std::vector<std::string> names;
    for (const ItemId item : changedItems()) names.emplace_back(names.size() < mostNamed ? right->labelOf(item) : "");
    m_changes->setText(names.empty() ? QString() : uiText("In full colour: {}", listed(names, "and", mostNamed)));
}

void CompareTab::fadeWhatIsAlike() {
    if (!m_difference || comparesRuns()) return;
    m_left->setPaintOptions(fadeUnchanged(m_difference, m_difference->before));
    canvas().setPaintOptions(fadeUnchanged(m_difference, m_difference->after));
}

void CompareTab::showSummary(const Scene& left, const Scene& right) {
    const Solution& before = (leftIsLater() ? right : left).solution();
    const Solution& after = (leftIsLater() ? left : right).solution();
    std::vector entries{sideEntry(u"Left"_s, left.solution()), sideEntry(u"Right"_s, right.solution()),
                        growthEntry(u"Difference"_s, footprintOf(before), footprintOf(after))};
    // What two runs held depends on their allocators' caches, so the change in what they needed comes first.
    if (comparesWithFile() || before.problem().live.peak != after.problem().live.peak)
        entries.insert(areTraces(before.problem(), after.problem()) ? entries.begin() : entries.end(),
                       growthEntry(u"Peak"_s, before.problem().live.peak, after.problem().live.peak));
    if (!m_categoryChanges.empty())
        entries.push_back(
            {.caption = u"At the peak"_s, .value = describeCategoryChanges(m_categoryChanges), .isNote = true});
    if (!comparesWithFile())
        entries.push_back({.caption = u"Tensors"_s, .value = uiText(describeChanges(*m_difference))});
    m_summary->setEntries(std::move(entries));
    m_summary->setEnabled(isCurrent());
}

std::vector<ItemId> CompareTab::changedItems() const {
    std::vector<ItemId> items;
    for (const ItemId item : m_difference->after.changes.ids()) {
        if (m_difference->after.changes[item] != Difference::Change::None) items.push_back(item);
    }
    return items;
}

void CompareTab::mirrorSelection(bool toLeft) {
    if (m_mirroring || !m_difference || !isVisible() || comparesRuns()) return;
    const QScopedValueRollback mirroring(m_mirroring, true);
    const Problem& left = m_left->scene()->problem();
    const Problem& right = canvas().scene()->problem();
    const Difference::Side& source = toLeft ? m_difference->after : m_difference->before;
    Selection& target = toLeft ? m_leftSelection : bench().selection;
    std::vector<ItemId> counterparts;
    for (const ItemId item : toLeft ? bench().selection.itemsIn(right) : m_leftSelection.itemsIn(left)) {
        if (const auto other = source.counterparts[item]) counterparts.push_back(*other);
    }
    target.setItems(toLeft ? left : right, counterparts);
}

std::optional<Figure> CompareTab::figure(const FigureStyle& style) const {
    if (!isReady()) return std::nullopt;
    const QString right = comparesWithOriginal() ? u"After the edits"_s : m_rightChoice->currentText();
    const Solution& before = m_left->scene()->solution();
    const Solution& after = canvas().scene()->solution();
    const QString growth = comparesRuns()
                               ? u"peak "_s + describeGrowth(before.problem().live.peak, after.problem().live.peak)
                               : describeGrowth(footprintOf(before), footprintOf(after));
    return planFigure({{m_left->scene(), m_leftChoice->currentText(), m_left->paintOptions()},
                       {canvas().scene(), right + u": "_s + growth, canvas().paintOptions()}},
                      camera(), style);
}

}  // namespace stowage::ui
