#include "ui/window/window_body.h"

#include "ui/explain/advice_panel.h"
#include "ui/explain/why_panel.h"
#include "ui/lesson/lesson_panel.h"
#include "ui/look/layouts.h"
#include "ui/look/widgets.h"
#include "ui/panels/dimensions_panel.h"
#include "ui/panels/find_box.h"
#include "ui/panels/inspector.h"
#include "ui/panels/planner_list.h"
#include "ui/panels/tables_panel.h"
#include "ui/window/tab_table.h"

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

std::vector<Tab*> makeTabs(const TabContext& context) {
    std::vector<Tab*> tabs;
    for (const TabType& type : tabTypes()) tabs.push_back(type.make(context));
    return tabs;
}

}  // namespace

WindowBody::WindowBody(Workbench& bench)
    : m_bench(bench),
      m_tabs(makeTabs({bench, m_planCamera})),
      m_dimensions(new DimensionsPanel(bench)),
      m_inspector(new Inspector(bench)),
      m_tables(new TablesPanel(bench)),
      m_why(new WhyPanel(bench)),
      m_tutor(new Tutor(bench, m_tabs)),
      m_lesson(new LessonPanel(*m_tutor)),
      m_find(new FindBox(bench)),
      m_tabBar(makeTabBar(u"Views"_s)),
      m_tabStack(new QStackedWidget),
      m_sidebarStack(new QStackedWidget),
      m_tableStack(new QStackedWidget) {
    m_sidebarStack->addWidget(makeSidebar());
    for (const TabType& type : tabTypes()) m_tabBar->addTab(uiText(type.title));
    for (Tab* tab : m_tabs) {
        m_tabStack->addWidget(tab);
        if (QWidget* sidebar = tab->parts().sidebar) m_sidebarStack->addWidget(makeCard(sidebar));
    }
    m_columns = makeSplitter(Qt::Horizontal, m_sidebarStack, makeCentre());
    m_columns->addWidget(makeExplanations());
    m_columns->setCollapsible(1, false);
    m_columns->setStretchFactor(1, 1);
    m_columns->setSizes({sidebarWidth, 600, explanationsWidth});
    m_columns->restoreState(bench.settings.value(columnsKey).toByteArray());
    m_rows->restoreState(bench.settings.value(rowsKey).toByteArray());
    setLayout(makeColumn({m_columns}));
    m_tutor->setParent(this);
    connectParts();
    showPanels();
}

QWidget* WindowBody::makeSidebar() {
    auto* heading = makeRow({{makeLabel(u"Planners"_s, u"heading"_s), 1}, makeLabel(u"arena"_s, u"muted"_s)},
                            {.margins = {9, 7, 9, 0}});
    QWidget* planners = makeWidget(makeColumn({heading, new PlannerList(m_bench)}));

    m_inspector->setMinimumHeight(160);  // In a low window it is the list of planners that scrolls.
    QWidget* sidebar =
        makeWidget(makeColumn({m_dimensions, makeCard(planners), {makeCard(m_inspector), 1}}, {.spacing = gutter}));
    const auto fitText = [this, sidebar] { sidebar->setMinimumWidth(m_bench.theme().scaled(250)); };
    connect(&m_bench.appearance, &Appearance::changed, sidebar, fitText);
    fitText();
    return sidebar;
}

QWidget* WindowBody::makeCentre() {
    m_tableStack->addWidget(m_tables);
    m_rows = makeSplitter(Qt::Vertical, makeCard(m_tabStack), makeCard(m_tableStack));
    m_rows->setCollapsible(0, false);
    m_rows->setSizes({7700, 2300});
    m_find->setMaximumWidth(260);
    QSizePolicy steady = m_find->sizePolicy();
    steady.setRetainSizeWhenHidden(true);
    m_find->setSizePolicy(steady);
    auto* top = makeRow({{m_tabBar, 0, Qt::AlignBottom}, Stretch(), {m_find, 1}});
    return makeWidget(makeColumn({top, {m_rows, 1}}, {.spacing = 3}));
}

QWidget* WindowBody::makeExplanations() {
    auto* advice = new AdvicePanel(m_bench);
    connect(advice, &AdvicePanel::applied, this, &WindowBody::focusTab);
    m_explanations = makeSplitter(Qt::Vertical, makeCard(m_why), makeCard(advice));
    m_explanations->setSizes({6000, 4000});
    m_explanations->restoreState(m_bench.settings.value(explanationsKey).toByteArray());
    QWidget* column = makeWidget(makeColumn({makeCard(m_lesson), {m_explanations, 1}}, {.spacing = gutter}));
    const auto fitText = [this, column] { column->setMinimumWidth(m_bench.theme().scaled(260)); };
    connect(&m_bench.appearance, &Appearance::changed, column, fitText);
    fitText();
    return column;
}

void WindowBody::showPanels() {
    const TabParts parts = currentTab().parts();
    m_sidebarStack->setCurrentWidget(parts.sidebar ? parts.sidebar->parentWidget() : m_sidebarStack->widget(0));
    if (parts.table && m_tableStack->indexOf(parts.table) < 0) m_tableStack->addWidget(parts.table);
    m_tableStack->setCurrentWidget(parts.table ? parts.table : m_tables);
    m_rows->widget(1)->setVisible(parts.showsTensors);
    m_find->setVisible(parts.showsTensors);

    // A lesson takes the place of the advice, which would give its answers away.
    const bool teaching = m_tutor->lesson().has_value();
    m_lesson->parentWidget()->setVisible(teaching);
    m_explanations->widget(1)->setVisible(!teaching);
    m_explanations->setVisible(parts.showsExplanations);
    m_columns->widget(2)->setVisible(teaching || parts.showsExplanations);
}

void WindowBody::connectParts() {
    for (std::size_t row = 0; row < m_tabs.size(); ++row) {
        connect(m_tabs[row], &Tab::raiseRequested, this, [this, row] { showTab(tabTypes()[row].id); });
        connect(m_tabs[row], &Tab::changed, this, &WindowBody::showPanels);
        connect(m_tabs[row], &Tab::editRequested, this, &WindowBody::editInInspector);
    }
    connect(m_tabBar, &QTabBar::currentChanged, this, [this](int row) {
        m_tabStack->setCurrentIndex(row);
        showPanels();
        Q_EMIT switched();
    });
    connect(m_tabBar, &QTabBar::tabBarClicked, this, &WindowBody::focusTab, Qt::QueuedConnection);
    // A document is opened to be looked at, so a tab that shows a file of its own gives way.
    connect(&m_bench.session, &Session::opened, this, [this](const LoadedFile& file) {
        if (currentTab().parts().session && !file.path.isEmpty()) showTab({});
    });
    connect(m_tutor, &Tutor::changed, this, &WindowBody::showPanels);
    connect(m_tutor, &Tutor::tabRequested, this, [this](const std::string& id) {
        showTab(id);
        revealColumn(2, explanationsWidth);
    });
    const auto reveal = [this](ItemId item) { currentTab().reveal(item); };
    connect(&m_tables->tensors(), &TensorTable::visited, this, reveal);
    connect(m_find, &FindBox::found, this, reveal);
    connect(m_find, &FindBox::found, this, &WindowBody::focusTab);
    connect(m_find, &FindBox::dismissed, this, &WindowBody::focusTab);
    connect(m_tables, &TablesPanel::sizeRequested, this, [this] { editInInspector(Field::Size); });
    connect(m_dimensions, &DimensionsPanel::finished, this, &WindowBody::focusTab);
    connect(m_why, &WhyPanel::finished, this, &WindowBody::focusTab);
    connect(m_why, &WhyPanel::stepRequested, &m_planCamera, &Camera::goToStep);
    connect(m_inspector, &Inspector::finished, this, &WindowBody::focusTab);
}

Tab& WindowBody::currentTab() const {
    return *m_tabs[m_tabBar->currentIndex()];
}

void WindowBody::showTab(std::string_view id) {
    m_tabBar->setCurrentIndex(static_cast<int>(findTab(id).value_or(0)));
    focusTab();
}

void WindowBody::revealColumn(int column, int width) {
    QList<int> sizes = m_columns->sizes();
    if (sizes[column] > 0) return;
    sizes[column] = width;
    sizes[1] -= width;
    m_columns->setSizes(sizes);
}

void WindowBody::editStep() {
    showTab({});
    revealColumn(2, explanationsWidth);
    m_why->editStep();
}

void WindowBody::editInInspector(Field field) {
    revealColumn(0, sidebarWidth);
    m_inspector->edit(field);
}

void WindowBody::editDimensions() {
    revealColumn(0, sidebarWidth);
    m_dimensions->edit();
}

void WindowBody::rememberLayout() const {
    m_bench.settings.setValue(columnsKey, m_columns->saveState());
    m_bench.settings.setValue(explanationsKey, m_explanations->saveState());
    m_bench.settings.setValue(rowsKey, m_rows->saveState());
}

}  // namespace stowage::ui
