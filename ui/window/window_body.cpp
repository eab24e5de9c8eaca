#include "ui/window/window_body.h"

#include "ui/lesson/lesson_panel.h"
#include "ui/look/layouts.h"
#include "ui/look/widgets.h"
#include "ui/panels/find_box.h"
#include "ui/panels/option_controls.h"
#include "ui/panels/tables_panel.h"
#include "ui/window/side_panel.h"
#include "ui/window/tab_table.h"

#include <QAction>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace stowage::ui {
namespace {

constexpr auto columnsKey = "window/columnWidths"_L1;
constexpr auto rowsKey = "window/rowHeights"_L1;
constexpr auto showsTableKey = "window/showsTable"_L1;
constexpr auto showsDetailsKey = "window/showsDetails"_L1;
constexpr int sidebarWidth = 250;
constexpr int detailsWidth = 290;
constexpr int leastWidthForDetails = 1500;  // A narrower window first opens with the side panel folded.

QSplitter* makeSplitter(Qt::Orientation orientation, std::initializer_list<QWidget*> parts) {
    auto* splitter = new QSplitter(orientation);
    splitter->setHandleWidth(gutter);
    splitter->setChildrenCollapsible(false);
    for (QWidget* part : parts) splitter->addWidget(part);
    return splitter;
}

QAction* makePanelCommand(const QString& text, QKeyCombination key, QObject* parent) {
    auto* command = new QAction(text, parent);
    command->setCheckable(true);
    command->setShortcut(key);
    command->setToolTip(u"Show or fold (%1)"_s.arg(command->shortcut().toString(QKeySequence::NativeText)));
    return command;
}

std::vector<Tab*> makeTabs(const TabContext& context) {
    std::vector<Tab*> tabs;
    for (const TabType& type : tabTypes()) tabs.push_back(type.make(context));
    return tabs;
}

}  // namespace

WindowBody::WindowBody(Workbench& bench, QMenu* exportMenu)
    : m_bench(bench),
      m_tabs(makeTabs({bench, m_planCamera})),
      m_options(new OptionControls(bench)),
      m_verdict(new VerdictBar(bench)),
      m_tables(new TablesPanel(bench)),
      m_details(new SidePanel(bench)),
      m_tutor(new Tutor(bench, m_tabs)),
      m_lesson(new LessonPanel(*m_tutor)),
      m_find(new FindBox(bench)),
      m_tabBar(makeTabBar(u"Views"_s)),
      m_tabStack(new QStackedWidget),
      m_sidebarStack(new QStackedWidget),
      m_tableStack(new QStackedWidget),
      m_showTable(makePanelCommand(u"Ta&ble"_s, Qt::Key_T, this)),
      m_showDetails(makePanelCommand(u"D&etails"_s, Qt::Key_I, this)),
      m_wantsTensorTable(bench.settings.value(showsTableKey).toBool()) {
    for (const TabType& type : tabTypes()) m_tabBar->addTab(uiText(type.title));
    for (Tab* tab : m_tabs) {
        m_tabStack->addWidget(tab);
        if (QWidget* sidebar = tab->parts().sidebar) m_sidebarStack->addWidget(makeCard(sidebar));
    }
    m_tableStack->addWidget(m_tables);
    m_tutor->setParent(this);
    layOut(exportMenu);
    connectParts();
    offerTabs();
    showPanels();
}

void WindowBody::layOut(QMenu* exportMenu) {
    QWidget* picture = makeCard(makeWidget(makeColumn({m_verdict, {m_tabStack, 1}}, {.spacing = 0})));
    m_rows = makeSplitter(Qt::Vertical, {picture, makeCard(m_tableStack)});
    m_rows->setSizes({7400, 2600});
    m_rows->restoreState(m_bench.settings.value(rowsKey).toByteArray());

    QWidget* side = makeWidget(makeColumn({makeCard(m_lesson), {m_details, 1}}, {.spacing = gutter}));
    const auto fitText = [this, side] { side->setMinimumWidth(m_bench.theme().scaled(detailsWidth)); };
    connect(&m_bench.appearance, &Appearance::changed, side, fitText);
    fitText();
    m_columns = makeSplitter(Qt::Horizontal, {m_sidebarStack, m_rows, side});
    m_columns->setStretchFactor(1, 1);
    m_columns->setSizes({sidebarWidth, 600, detailsWidth});
    m_columns->restoreState(m_bench.settings.value(columnsKey).toByteArray());

    auto* top = makeRow({{m_tabBar, 0, Qt::AlignBottom},
                         {Stretch(), 1},
                         m_options,
                         makeMenuButton(u"Export…"_s, exportMenu, u"primary"_s)},
                        {.spacing = 7});
    QWidget* rareOptions = makeWidget(makeColumn({m_options->rareOptions()}));
    setLayout(makeColumn(
        {unlessPresenting(makeColumn({top, rareOptions}, {.spacing = 2}), m_bench.appearance), {m_columns, 1}},
        {.spacing = 2}));
}

void WindowBody::showEvent(QShowEvent* /*event*/) {
    if (std::exchange(m_wasShown, true) || m_showDetails->isChecked()) return;
    m_showDetails->setChecked(
        m_bench.settings.value(showsDetailsKey, window()->width() >= leastWidthForDetails).toBool());
}

void WindowBody::offerTabs() {
    for (int row = 0; const TabType& type : tabTypes()) {
        const bool offered =
            row == m_tabBar->currentIndex() || !type.isOffered || type.isOffered(m_bench.session.document());
        if (m_tabBar->isTabVisible(row) != offered) m_tabBar->setTabVisible(row, offered);
        ++row;
    }
    m_tabBar->updateGeometry();
}

void WindowBody::showPanels() {
    const TabParts parts = currentTab().parts();
    const bool showsPanels = !m_bench.appearance.isPresenting();
    const bool teaching = m_tutor->lesson().has_value();
    if (parts.sidebar) m_sidebarStack->setCurrentWidget(parts.sidebar->parentWidget());
    m_sidebarStack->setVisible(showsPanels && parts.sidebar);
    m_verdict->setVisible(showsPanels && parts.showsVerdict);
    for (QWidget* widget : std::initializer_list<QWidget*>{m_options, m_options->rareOptions()->parentWidget()})
        widget->setVisible(parts.showsTensors);
    m_find->setEnabled(parts.showsTensors);
    for (QAction* command : panelCommands()) command->setEnabled(parts.showsTensors);

    if (parts.table && m_tableStack->indexOf(parts.table) < 0) m_tableStack->addWidget(parts.table);
    m_tableStack->setCurrentWidget(parts.table ? parts.table : m_tables);
    m_showTable->setChecked(parts.table ? m_wantsOwnTable : m_wantsTensorTable);
    m_rows->widget(1)->setVisible(showsPanels && parts.showsTensors && m_showTable->isChecked());

    // During a lesson there is no advice, which would give its answers away.
    m_details->offerPage(SidePanel::Page::Advice, !teaching);
    const bool showsDetails = parts.showsTensors && m_showDetails->isChecked();
    m_details->setVisible(showsDetails);
    m_lesson->parentWidget()->setVisible(teaching);
    m_columns->widget(2)->setVisible(showsPanels && (teaching || showsDetails));
}

void WindowBody::connectParts() {
    for (std::size_t row = 0; row < m_tabs.size(); ++row) {
        connect(m_tabs[row], &Tab::raiseRequested, this, [this, row] { showTab(tabTypes()[row].id); });
        connect(m_tabs[row], &Tab::changed, this, &WindowBody::showPanels);
        connect(m_tabs[row], &Tab::editRequested, this, &WindowBody::editInInspector);
        connect(m_tabs[row], &Tab::explanationRequested, this, [this] { details().showPage(SidePanel::Page::Why); });
    }
    connect(m_tabBar, &QTabBar::currentChanged, this, [this](int row) {
        m_tabStack->setCurrentIndex(row);
        offerTabs();
        showPanels();
        Q_EMIT switched();
    });
    connect(m_tabBar, &QTabBar::tabBarClicked, this, &WindowBody::focusTab, Qt::QueuedConnection);
    // A document is opened to be looked at, so a tab that shows a file of its own, or cannot show this one, gives way.
    connect(&m_bench.session, &Session::opened, this, [this](const LoadedFile& file) {
        const auto isOffered = tabTypes()[m_tabBar->currentIndex()].isOffered;
        if ((currentTab().parts().session && !file.path.isEmpty()) ||
            (isOffered && !isOffered(m_bench.session.document())))
            showTab({});
    });
    m_bench.session.watch(this, [this] { offerTabs(); });
    connect(&m_bench.appearance, &Appearance::changed, this, &WindowBody::showPanels);
    connect(m_showDetails, &QAction::toggled, this, &WindowBody::showPanels);
    connect(m_showTable, &QAction::triggered, this, [this](bool shown) {
        (currentTab().parts().table ? m_wantsOwnTable : m_wantsTensorTable) = shown;
        showPanels();
    });
    connect(&m_bench.selection, &Selection::changed, this, [this] {
        if (m_bench.selection.all().size() == 1 && currentTab().underMouse() &&
            m_details->page() == SidePanel::Page::Why && !m_tutor->lesson())
            m_details->showPage(SidePanel::Page::Tensor);
    });
    connect(m_verdict, &VerdictBar::chosen, this, &WindowBody::takeNextAction);
    connect(m_tutor, &Tutor::changed, this, &WindowBody::showPanels);
    connect(m_tutor, &Tutor::tabRequested, this, [this](const std::string& id) { showTab(id); });
    connect(m_tutor, &Tutor::started, this, [this] { details().showPage(SidePanel::Page::Why); });
    const auto reveal = [this](ItemId item) { currentTab().reveal(item); };
    connect(&m_tables->tensors(), &TensorTable::visited, this, reveal);
    connect(m_find, &FindBox::found, this, reveal);
    connect(m_find, &FindBox::found, this, &WindowBody::focusTab);
    connect(m_find, &FindBox::dismissed, this, &WindowBody::focusTab);
    connect(m_tables, &TablesPanel::sizeRequested, this, [this] { editInInspector(Field::Size); });
    connect(m_options, &OptionControls::finished, this, &WindowBody::focusTab);
    connect(m_details, &SidePanel::finished, this, &WindowBody::focusTab);
    connect(m_details, &SidePanel::stepRequested, &m_planCamera, &Camera::goToStep);
}

void WindowBody::takeNextAction(NextAction action) {
    focusTab();
    switch (action) {
    case NextAction::SetDimensions: editDimensions(); break;
    case NextAction::GiveSizes:
        if (!m_showTable->isChecked()) m_showTable->trigger();
        m_tables->giveSize();
        break;
    case NextAction::ChooseTarget: m_options->chooseTarget(); break;
    case NextAction::AskWhatHelps:
        details().showPage(m_tutor->lesson() ? SidePanel::Page::Why : SidePanel::Page::Advice);
        break;
    case NextAction::Search: m_bench.session.choosePlanner("auto"); break;
    case NextAction::Export: Q_EMIT exportRequested(); break;
    case NextAction::Replay:
        showTab({});
        currentTab().startReplay();
        break;
    case NextAction::AskWhy: details().showPage(SidePanel::Page::Why); break;
    }
}

Tab& WindowBody::currentTab() const {
    return *m_tabs[m_tabBar->currentIndex()];
}

std::string_view WindowBody::currentTabId() const {
    return tabTypes()[m_tabBar->currentIndex()].id;
}

void WindowBody::showTab(std::string_view id) {
    const auto row = static_cast<int>(findTab(id));
    if (!m_tabBar->isTabVisible(row)) m_tabBar->setTabVisible(row, true);
    // The start page gives way even to the tab that is already current, for which the tab bar sends no signal.
    if (row == m_tabBar->currentIndex()) Q_EMIT switched();
    m_tabBar->setCurrentIndex(row);
    focusTab();
}

SidePanel& WindowBody::details() {
    m_showDetails->setChecked(true);
    return *m_details;
}

void WindowBody::editStep() {
    showTab({});
    details().editStep();
}

void WindowBody::editInInspector(Field field) {
    details().editField(field);
}

void WindowBody::editDimensions() {
    details().editDimensions();
}

void WindowBody::rememberLayout() const {
    if (!m_wasShown) return;
    m_bench.settings.setValue(columnsKey, m_columns->saveState());
    m_bench.settings.setValue(rowsKey, m_rows->saveState());
    m_bench.settings.setValue(showsTableKey, m_wantsTensorTable);
    m_bench.settings.setValue(showsDetailsKey, m_showDetails->isChecked());
}

}  // namespace stowage::ui
