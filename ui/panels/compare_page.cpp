#include "ui/panels/compare_page.h"

#include "ui/canvas/plan_figure.h"
#include "ui/look/widgets.h"
#include "ui/panels/figure_strip.h"
#include "ui/panels/option_controls.h"
#include "ui/scene/facts.h"

#include <QAction>
#include <QComboBox>
#include <QGridLayout>
#include <QScopedValueRollback>
#include <QToolButton>

namespace stowage::ui {
namespace {

constexpr int originalRow = 0;

Staging fadeUnchanged(const std::shared_ptr<const Difference>& difference, const Difference::Side& side) {
    return {.isFaded = [difference, &side](ItemId item) { return side.changes[item] == Difference::Change::None; }};
}

QString describeGrowth(const Difference& difference, const Scene& left) {
    if (difference.growth == 0) return u"same size"_s;
    return shown("{} · {}", formatByteChange(difference.growth),
                 formatShare(std::abs(difference.growth), left.solution().total()));
}

}  // namespace

ComparePage::ComparePage(Workbench& workbench)
    : CanvasPage(workbench, PlanCanvas::Use::Viewing),
      m_left(new PlanCanvas(workbench, camera(), m_leftSelection, PlanCanvas::Use::Viewing)),
      m_leftChoice(makeComboBox(u"Left"_s)),
      m_rightChoice(makePlannerBox(workbench)),
      m_summary(new FigureStrip(workbench.appearance)),
      m_changes(new ElidedLabel(u"muted"_s)) {
    m_left->setAccessibleName(u"Left plan"_s);
    m_summary->setAccessibleName(u"Comparison"_s);
    m_rightChoice->setAccessibleName(u"Right"_s);
    auto* select = new QAction(u"Select what differs"_s, this);
    auto* footer = new QHBoxLayout;
    footer->setContentsMargins(10, 0, 10, 4);
    footer->addWidget(makeButton(select));
    footer->addWidget(m_changes, 1);
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins({});
    grid->setSpacing(4);
    grid->addWidget(m_summary, 0, 0, 1, 2);
    for (const int column : {0, 1}) {
        grid->addWidget(column == 0 ? m_leftChoice : m_rightChoice, 1, column, Qt::AlignHCenter);
        grid->addWidget(column == 0 ? m_left : &canvas(), 2, column);
        grid->setColumnStretch(column, 1);
    }
    grid->setRowStretch(2, 1);
    grid->addLayout(footer, 3, 0, 1, 2);

    connect(select, &QAction::triggered, this, [this] {
        if (isReady()) bench().selection.setItems(canvas().scene()->problem(), changedItems());
    });
    connect(m_leftChoice, &QComboBox::activated, this, [this] {
        m_leftWasChosen = true;
        planLeft();
    });
    connect(&workbench.session, &Session::opened, this, [this] {
        m_leftWasChosen = false;
        m_leftPlanning.clear();
        present(nullptr, nullptr, nullptr);
    });
    connect(&workbench.planning, &Planning::sceneChanged, this, &ComparePage::planLeft);
    connect(&workbench.planning, &Activity::progressed, this, [this] {
        if (!m_leftWasChosen && !bench().planning.isBusy()) planLeft();  // Only now are all the totals known.
    });
    connect(&m_leftPlanning, &Planning::sceneChanged, this, &ComparePage::compare);
    connect(&m_leftPlanning, &Planning::failed, this, [this](const QString& message) {
        present(nullptr, nullptr, nullptr);
        m_left->setPlaceholder(message);
    });
    connect(&workbench.selection, &Selection::changed, this, [this] { mirrorSelection(true); });
    connect(&m_leftSelection, &Selection::changed, this, [this] { mirrorSelection(false); });
}

void ComparePage::showEvent(QShowEvent* /*event*/) {
    planLeft();
}

void ComparePage::hideEvent(QHideEvent* /*event*/) {
    m_leftPlanning.cancel();
    m_jobs.cancel();
}

bool ComparePage::isCurrent() const {
    const Planning& right = bench().planning;
    return right.sceneIsCurrent() && m_leftPlanning.sceneIsFinal() && right.scene() == canvas().scene() &&
           m_leftPlanning.scene() == m_left->scene();
}

bool ComparePage::comparesWithOriginal() const {
    return m_leftChoice->currentIndex() == originalRow;
}

void ComparePage::offerChoices() {
    const Planning& planning = bench().planning;
    const auto& standings = planning.standings();
    if (m_leftChoice->count() != std::ssize(standings) + 1) {
        m_leftChoice->clear();
        m_leftChoice->addItem(u"Before the edits"_s);
        for (const auto& standing : standings) m_leftChoice->addItem(shown(standing.planner->title));
        m_leftWasChosen = false;
    }
    if (m_leftWasChosen) return;
    // After an edit, the original. Otherwise the greedy planner that differs most.
    const auto contrast = [&](const Planning::Standing& standing) {
        const Bytes total = planning.scene()->solution().total();
        return std::pair(standing.planner->greedy && standing.planner != planning.chosen(),
                         std::abs(standing.total.value_or(total) - total));
    };
    const bool edited = !poseSameProblem(bench().session.asOpened(), bench().session.document());
    m_leftChoice->setCurrentIndex(
        edited ? originalRow
               : static_cast<int>(std::ranges::max_element(standings, {}, contrast) - standings.begin()) + 1);
}

void ComparePage::planLeft() {
    const Planning& planning = bench().planning;
    m_summary->setEnabled(isCurrent());
    if (!isVisible() || !planning.sceneIsCurrent()) return;
    offerChoices();
    Document document = comparesWithOriginal() ? bench().session.asOpened() : bench().session.document();
    document.options.planner =
        (comparesWithOriginal() ? planning.chosen() : planning.standings()[m_leftChoice->currentIndex() - 1].planner)
            ->id;
    if (m_leftPlanning.colourBy() != planning.colourBy()) m_leftPlanning.setColourBy(planning.colourBy());
    m_leftPlanning.follow(document);
}

void ComparePage::compare() {
    m_jobs.cancel();
    m_summary->setEnabled(isCurrent());
    if (!m_leftPlanning.sceneIsCurrent() || !bench().planning.sceneIsCurrent()) return;
    m_jobs.start([this, left = m_leftPlanning.scene(), right = bench().planning.scene()](const Job& job) {
        const auto difference = std::make_shared<const Difference>(differenceOf(left->solution(), right->solution()));
        job.post([=, this] { present(left, right, difference); });
    });
}

void ComparePage::present(const ScenePtr& left, const ScenePtr& right,
                          const std::shared_ptr<const Difference>& difference) {
    m_difference = difference;
    m_left->setScene(left);
    canvas().setScene(right);
    if (!difference) {
        m_summary->setEntries({});
        m_changes->clear();
        m_left->setPlaceholder({});
        return;
    }
    camera().setWorld(worldOf(std::array{left.get(), right.get()}));
    m_left->setStaging(fadeUnchanged(difference, difference->before));
    canvas().setStaging(fadeUnchanged(difference, difference->after));
    mirrorSelection(true);

    FigureStrip::Tone tone = difference->growth < 0 ? FigureStrip::Tone::Good : FigureStrip::Tone::Plain;
    if (difference->growth > 0) tone = FigureStrip::Tone::Bad;
    const auto arena = [](const QString& caption, Bytes total) {
        return FigureStrip::Entry{caption, shown(formatBytes(total)), shown(formatExactBytes(total))};
    };
    m_summary->setEntries({arena(u"Left"_s, left->solution().total()),
                           arena(u"Right"_s, right->solution().total()),
                           {.caption = u"Difference"_s,
                            .value = describeGrowth(*difference, *left),
                            .detail = shown(formatExactBytes(difference->growth)),
                            .tone = tone},
                           {.caption = u"Tensors"_s, .value = shown(describeChanges(*difference))}});
    m_summary->setEnabled(isCurrent());
    constexpr std::size_t mostNamed = 30;
    std::vector<std::string> names;
    for (const ItemId item : changedItems())
        names.emplace_back(names.size() < mostNamed ? shortName(nameOf(right->problem(), item)) : "");
    m_changes->setText(names.empty() ? QString() : shown("In full colour: {}", listed(names, "and", mostNamed)));
}

std::vector<ItemId> ComparePage::changedItems() const {
    std::vector<ItemId> items;
    for (const ItemId item : m_difference->after.changes.ids()) {
        if (m_difference->after.changes[item] != Difference::Change::None) items.push_back(item);
    }
    return items;
}

void ComparePage::mirrorSelection(bool toLeft) {
    if (m_mirroring || !m_difference || !isVisible()) return;
    const QScopedValueRollback mirroring(m_mirroring, true);
    const Problem& left = m_left->scene()->problem();
    const Problem& right = canvas().scene()->problem();
    std::vector<ItemId> counterparts;
    for (const ItemId item : toLeft ? bench().selection.itemsIn(right) : m_leftSelection.itemsIn(left)) {
        if (const auto other = (toLeft ? m_difference->after : m_difference->before).counterparts[item])
            counterparts.push_back(*other);
    }
    (toLeft ? m_leftSelection : bench().selection).setItems(toLeft ? left : right, counterparts);
}

std::optional<Figure> ComparePage::figure(QSize size) const {
    if (!isReady()) return std::nullopt;
    const QString right = comparesWithOriginal() ? u"After the edits"_s : m_rightChoice->currentText();
    return planFigure(
        {{m_left->scene(), m_leftChoice->currentText(), m_left->staging()},
         {canvas().scene(), right + u": "_s + describeGrowth(*m_difference, *m_left->scene()), canvas().staging()}},
        camera(), bench().theme(), size);
}

}  // namespace stowage::ui
