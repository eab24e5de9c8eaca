#include "ui/window/views.h"

#include "ui/buddy/buddy_page.h"
#include "ui/buddy/request_panel.h"
#include "ui/explain/advice_panel.h"
#include "ui/explain/why_panel.h"
#include "ui/graph/graph_page.h"
#include "ui/lesson/lesson_panel.h"
#include "ui/look/widgets.h"
#include "ui/panels/dimensions_panel.h"
#include "ui/panels/find_box.h"
#include "ui/panels/inspector.h"
#include "ui/panels/planner_list.h"
#include "ui/panels/tables_panel.h"
#include "ui/plan/change_table.h"
#include "ui/plan/compare_page.h"
#include "ui/plan/plan_page.h"
#include "ui/sweep/sweep_page.h"

#include <QBoxLayout>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>

namespace stowage::ui {
namespace {

constexpr auto columnsKey = "window/columns"_L1;
constexpr int sidebarWidth = 250;
constexpr int explanationsWidth = 290;
constexpr auto explanationsKey = "window/explanations"_L1;
constexpr auto rowsKey = "window/rows"_L1;

QSplitter* makeSplitter(Qt::Orientation orientation, QWidget* first, QWidget* second) {
    auto* splitter = new QSplitter(orientation);
    splitter->setHandleWidth(gutter);
    splitter->addWidget(first);
    splitter->addWidget(second);
    return splitter;
}

}  // namespace

Views::Views(Workbench& bench)
    : m_bench(bench),
      m_plan(new PlanPage(bench)),
      m_compare(new ComparePage(bench)),
      m_graph(new GraphPage(bench, m_plan->camera())),
      m_buddy(new BuddyPage(bench)),
      m_requests(new RequestPanel(bench)),
      m_dimensions(new DimensionsPanel(bench)),
      m_inspector(new Inspector(bench)),
      m_tables(new TablesPanel(bench)),
      m_why(new WhyPanel(bench)),
      m_tutor(new Tutor(bench)),
      m_lesson(new LessonPanel(*m_tutor)),
      m_find(new FindBox(bench)),
      m_tabs(makeTabBar(u"Views"_s)),
      m_pages(new QStackedWidget) {
    for (const auto& [title, page] : {std::pair<QString, QWidget*>{u"Plan"_s, m_plan},
                                      {u"Compare"_s, m_compare},
                                      {u"Graph"_s, m_graph},
                                      {u"Buddy space"_s, m_buddy},
                                      {u"Sweep"_s, new SweepPage(bench)}}) {
        m_tabs->addTab(title);
        m_pages->addWidget(page);
    }
    m_sidebars = new QStackedWidget;
    m_sidebars->addWidget(makeSidebar());
    m_sidebars->addWidget(makeCard(m_requests));
    m_columns = makeSplitter(Qt::Horizontal, m_sidebars, makeCentre());
    m_columns->addWidget(makeExplanations());
    m_columns->setCollapsible(1, false);
    m_columns->setStretchFactor(1, 1);
    m_columns->setSizes({sidebarWidth, 600, explanationsWidth});
    m_columns->restoreState(bench.settings.value(columnsKey).toByteArray());
    m_rows->restoreState(bench.settings.value(rowsKey).toByteArray());
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_columns);
    m_tutor->setParent(this);
    connectParts();
    showExplanations();
}

QWidget* Views::makeSidebar() {
    auto* heading = new QHBoxLayout;
    heading->setContentsMargins(9, 7, 9, 0);
    heading->addWidget(makeLabel(u"Planners"_s, u"heading"_s), 1);
    heading->addWidget(makeLabel(u"arena"_s, u"muted"_s));
    auto* planners = new QWidget;
    auto* plannersLayout = new QVBoxLayout(planners);
    plannersLayout->setContentsMargins({});
    plannersLayout->addLayout(heading);
    plannersLayout->addWidget(new PlannerList(m_bench));

    auto* sidebar = new QWidget;
    auto* layout = new QVBoxLayout(sidebar);
    layout->setContentsMargins({});
    layout->setSpacing(gutter);
    layout->addWidget(m_dimensions);
    layout->addWidget(makeCard(planners));
    m_inspector->setMinimumHeight(160);  // In a low window it is the list of planners that scrolls.
    layout->addWidget(makeCard(m_inspector), 1);
    const auto fitText = [this, sidebar] { sidebar->setMinimumWidth(m_bench.theme().scaled(250)); };
    connect(&m_bench.appearance, &Appearance::changed, sidebar, fitText);
    fitText();
    return sidebar;
}

QWidget* Views::makeCentre() {
    auto* tables = new QStackedWidget;
    tables->addWidget(m_tables);
    tables->addWidget(&m_compare->changeTable());
    const auto chooseTable = [this, tables] {
        tables->setCurrentIndex(current() == View::Compare && m_compare->hasChanges() ? 1 : 0);
    };
    connect(this, &Views::switched, tables, chooseTable);
    connect(m_compare, &ComparePage::compared, tables, chooseTable);
    m_rows = makeSplitter(Qt::Vertical, makeCard(m_pages), makeCard(tables));
    m_rows->setCollapsible(0, false);
    m_rows->setSizes({7700, 2300});
    m_find->setMaximumWidth(260);
    QSizePolicy steady = m_find->sizePolicy();
    steady.setRetainSizeWhenHidden(true);
    m_find->setSizePolicy(steady);
    auto* top = new QHBoxLayout;
    top->addWidget(m_tabs, 0, Qt::AlignBottom);
    top->addStretch();
    top->addWidget(m_find, 1);
    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins({});
    layout->setSpacing(3);
    layout->addLayout(top);
    layout->addWidget(m_rows, 1);
    return centre;
}

QWidget* Views::makeExplanations() {
    auto* advice = new AdvicePanel(m_bench);
    connect(advice, &AdvicePanel::applied, this, &Views::focusPage);
    m_explanations = makeSplitter(Qt::Vertical, makeCard(m_why), makeCard(advice));
    m_explanations->setSizes({6000, 4000});
    m_explanations->restoreState(m_bench.settings.value(explanationsKey).toByteArray());
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins({});
    layout->setSpacing(gutter);
    layout->addWidget(makeCard(m_lesson));
    layout->addWidget(m_explanations, 1);
    const auto fitText = [this, column] { column->setMinimumWidth(m_bench.theme().scaled(260)); };
    connect(&m_bench.appearance, &Appearance::changed, column, fitText);
    fitText();
    return column;
}

// A lesson takes the place of the advice, which would give its answers away.
void Views::showExplanations() {
    const bool teaching = m_tutor->lesson().has_value();
    const bool planning = current() == View::Plan || current() == View::Graph;
    m_lesson->parentWidget()->setVisible(teaching);
    m_explanations->widget(1)->setVisible(!teaching);
    m_explanations->setVisible(planning);
    m_columns->widget(2)->setVisible(teaching || planning);
}

void Views::connectParts() {
    connect(m_compare, &ComparePage::failed, this, &Views::pageFailed);
    connect(m_tutor, &Tutor::changed, this, &Views::showExplanations);
    connect(m_tutor, &Tutor::viewRequested, this, [this](View view) {
        setCurrent(view);
        revealColumn(2, explanationsWidth);
    });
    const auto reveal = [this](ItemId item) { page().reveal(item); };
    connect(m_tabs, &QTabBar::currentChanged, this, [this](int index) {
        const bool buddy = current() == View::Buddy;
        m_pages->setCurrentIndex(index);
        m_sidebars->setCurrentIndex(buddy ? 1 : 0);
        m_rows->widget(1)->setHidden(buddy);
        m_find->setHidden(buddy);
        showExplanations();
        Q_EMIT switched();
    });
    connect(m_tabs, &QTabBar::tabBarClicked, this, &Views::focusPage, Qt::QueuedConnection);
    connect(&m_tables->tensors(), &TensorTable::visited, this, reveal);
    connect(m_find, &FindBox::found, this, reveal);
    connect(m_find, &FindBox::found, this, &Views::focusPage);
    connect(m_find, &FindBox::dismissed, this, &Views::focusPage);
    connect(m_requests, &RequestPanel::positionChosen, m_buddy, &BuddyPage::setPosition);
    connect(m_requests, &RequestPanel::finished, this, &Views::focusPage);
    connect(m_buddy, &BuddyPage::typingRequested, m_requests, &RequestPanel::startTyping);
    connect(m_buddy, &BuddyPage::moved, m_requests, &RequestPanel::showPosition);
    connect(&m_bench.buddy, &BuddySession::opened, this, [this] { setCurrent(View::Buddy); });
    // Another document is opened to be looked at, unless it is to drive the buddy space.
    connect(&m_bench.session, &Session::opened, this, [this](const LoadedFile& file) {
        if (current() == View::Buddy && !file.path.isEmpty() && !m_bench.buddy.followsDocument())
            setCurrent(View::Plan);
    });
    connect(&m_graph->canvas(), &GraphCanvas::editRequested, this, &Views::editInInspector);
    connect(m_tables, &TablesPanel::sizeRequested, this, [this] { editInInspector(Field::Size); });
    connect(m_dimensions, &DimensionsPanel::finished, this, &Views::focusPage);
    connect(m_why, &WhyPanel::finished, this, &Views::focusPage);
    connect(m_why, &WhyPanel::stepRequested, &m_plan->camera(), &Camera::goToStep);
    connect(m_inspector, &Inspector::finished, this, &Views::focusPage);
    for (const CanvasPage* page : std::initializer_list<const CanvasPage*>{m_plan, m_compare})
        connect(&page->canvas(), &PlanCanvas::editRequested, this, &Views::editInInspector);
}

View Views::current() const {
    return static_cast<View>(m_tabs->currentIndex());
}

void Views::setCurrent(View view) {
    m_tabs->setCurrentIndex(static_cast<int>(view));
    focusPage();
}

Page& Views::page() const {
    return static_cast<Page&>(*m_pages->currentWidget());
}

CanvasPage& Views::canvasPage() const {
    if (current() == View::Compare) return *m_compare;
    return *m_plan;
}

void Views::focusPage() const {
    page().setFocus();
}

void Views::revealColumn(int column, int width) {
    QList<int> sizes = m_columns->sizes();
    if (sizes[column] > 0) return;
    sizes[1] -= sizes[column] = width;
    m_columns->setSizes(sizes);
}

void Views::editStep() {
    setCurrent(View::Plan);
    revealColumn(2, explanationsWidth);
    m_why->editStep();
}

void Views::editInInspector(Field field) {
    revealColumn(0, sidebarWidth);
    m_inspector->edit(field);
}

void Views::editDimensions() {
    revealColumn(0, sidebarWidth);
    m_dimensions->edit();
}

void Views::rememberLayout() const {
    m_bench.settings.setValue(columnsKey, m_columns->saveState());
    m_bench.settings.setValue(explanationsKey, m_explanations->saveState());
    m_bench.settings.setValue(rowsKey, m_rows->saveState());
}

}  // namespace stowage::ui
