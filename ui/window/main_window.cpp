#include "ui/window/main_window.h"

#include "ui/canvas/plan_figure.h"
#include "ui/look/widgets.h"
#include "ui/panels/find_box.h"
#include "ui/panels/inspector.h"
#include "ui/panels/notice_bar.h"
#include "ui/panels/option_controls.h"
#include "ui/panels/plan_page.h"
#include "ui/panels/planner_list.h"
#include "ui/panels/status_bar.h"
#include "ui/panels/tables_panel.h"
#include "ui/window/exporter.h"
#include "ui/window/help.h"
#include "ui/window/opener.h"

#include <QBoxLayout>
#include <QMenuBar>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QToolButton>

namespace stowage::ui {
namespace {

constexpr int gutter = 8;
constexpr auto geometryKey = "window/geometry"_L1;
constexpr auto columnsKey = "window/columns"_L1;
constexpr auto rowsKey = "window/rows"_L1;

QSplitter* makeSplitter(Qt::Orientation orientation, QWidget* first, QWidget* second) {
    auto* splitter = new QSplitter(orientation);
    splitter->setHandleWidth(gutter);
    splitter->addWidget(first);
    splitter->addWidget(second);
    return splitter;
}

QToolButton* makeMenuButton(const QString& text, QMenu* menu, const QString& kind = {}) {
    auto* action = new QAction(text, menu);
    QToolButton* button = makeButton(action, kind);
    button->setMenu(menu);
    button->setPopupMode(QToolButton::InstantPopup);
    return button;
}

}  // namespace

MainWindow::MainWindow(Workbench& bench)
    : m_bench(bench),
      m_notices(new NoticeBar),
      m_planPage(new PlanPage(bench)),
      m_tables(new TablesPanel(bench)),
      m_find(new FindBox(bench)),
      m_opener(new Opener(bench, this)),
      m_exporter(new Exporter(bench, this, [this] { return m_planPage->figure(defaultFigureSize); })) {
    setWindowTitle(u"Stowage"_s);
    setWindowIcon(QIcon(u":/icons/stowage.svg"_s));
    setStatusBar(new StatusBar(bench));
    addFileMenu();
    addViewMenu();
    addPlanMenu();
    addHelpMenu();
    layOut();
    connectParts();
    m_planPage->setFocus();
}

void MainWindow::addFileMenu() {
    QMenu* menu = menuBar()->addMenu(u"&File"_s);
    m_open = menu->addAction(u"&Open…"_s, QKeySequence::Open, m_opener, &Opener::ask);
    m_open->setIconText(u"Open"_s);
    menu->addMenu(m_opener->recentMenu());
    menu->addMenu(m_opener->samplesMenu());
    menu->addSeparator();
    m_exportMenu = new QMenu(this);
    m_exportMenu->addAction(u"&Export Plan as JSON or CSV…"_s, Qt::CTRL | Qt::Key_E, m_exporter, &Exporter::askForPlan);
    m_exportMenu->addAction(u"Export &Figure as SVG, PNG or PDF…"_s, Qt::CTRL | Qt::SHIFT | Qt::Key_E, m_exporter,
                            &Exporter::askForFigure);
    menu->addActions(m_exportMenu->actions());
    menu->addSeparator();
    menu->addAction(u"&Quit"_s, Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void MainWindow::addViewMenu() {
    constexpr double zoomStep = 1.5;
    QMenu* menu = menuBar()->addMenu(u"&View"_s);
    menu->addAction(u"&Fit"_s, Qt::Key_F, this, [this] { m_planPage->camera().fit(); });
    menu->addAction(u"Go to &Peak"_s, Qt::Key_P, m_planPage, &PlanPage::goToPeak);
    menu->addAction(u"Zoom &In"_s, this, [this] { m_planPage->canvas().zoomBy(zoomStep); })
        ->setShortcuts({Qt::Key_Plus, Qt::Key_Equal, QKeySequence::ZoomIn});
    menu->addAction(u"Zoom &Out"_s, this, [this] { m_planPage->canvas().zoomBy(1 / zoomStep); })
        ->setShortcuts({Qt::Key_Minus, QKeySequence::ZoomOut});
    menu->addSeparator();
    menu->addAction(u"Fi&nd"_s, QKeySequence::Find, this, [this] {
        m_find->setFocus();
        m_find->selectAll();
    });
    menu->addAction(u"Find Ne&xt"_s, Qt::Key_F3, this, [this] { m_find->findNext(1); });
    menu->addAction(u"Find Pre&vious"_s, Qt::SHIFT | Qt::Key_F3, this, [this] { m_find->findNext(-1); });
    menu->addSeparator();
    const auto addSwitch = [&](const QString& text, bool on, void (Appearance::*set)(bool)) {
        QAction* action = menu->addAction(text);
        action->setCheckable(true);
        action->setChecked(on);
        connect(action, &QAction::triggered, &m_bench.appearance, set);
    };
    addSwitch(u"&Dark Theme"_s, m_bench.appearance.isDark(), &Appearance::setDark);
    addSwitch(u"&Large Text"_s, m_bench.appearance.hasLargeText(), &Appearance::setLargeText);
}

void MainWindow::addPlanMenu() {
    QMenu* menu = menuBar()->addMenu(u"&Plan"_s);
    const auto step = [this](int direction) {
        const auto& standings = m_bench.planning.standings();
        const auto chosen = std::ranges::find(standings, m_bench.planning.chosen(), &Planning::Standing::planner);
        if (chosen == standings.end()) return;
        const auto next = (chosen - standings.begin() + direction + std::ssize(standings)) % std::ssize(standings);
        m_bench.session.choosePlanner(standings[next].planner->id);
    };
    menu->addAction(u"&Next Planner"_s, Qt::Key_BracketRight, this, [step] { step(1); });
    menu->addAction(u"&Previous Planner"_s, Qt::Key_BracketLeft, this, [step] { step(-1); });
}

void MainWindow::addHelpMenu() {
    QMenu* menu = menuBar()->addMenu(u"&Help"_s);
    menu->addAction(u"&Keys and Mouse"_s, this, [this] { showKeys(this); })
        ->setShortcuts({Qt::Key_Question, Qt::Key_F1});
    menu->addAction(u"&About Stowage"_s, this, [this] { showAbout(this); });
}

QLayout* MainWindow::makeToolRow() {
    auto* row = new QHBoxLayout;
    row->setSpacing(6);
    row->addWidget(makeButton(m_open));
    row->addWidget(makeMenuButton(u"Samples"_s, m_opener->samplesMenu()));
    row->addSpacing(gutter);
    row->addWidget(new OptionControls(m_bench));
    row->addStretch(1);
    m_find->setMinimumWidth(90);
    m_find->setMaximumWidth(240);
    row->addWidget(m_find, 4);
    row->addWidget(makeMenuButton(u"Export…"_s, m_exportMenu, u"primary"_s));
    return row;
}

QWidget* MainWindow::makeSidebar() {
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
    layout->addWidget(makeCard(planners));
    layout->addWidget(makeCard(new Inspector(m_bench)), 1);
    const auto fitText = [this, sidebar] { sidebar->setMinimumWidth(m_bench.theme().scaled(250)); };
    connect(&m_bench.appearance, &Appearance::changed, sidebar, fitText);
    fitText();
    return sidebar;
}

void MainWindow::layOut() {
    m_rows = makeSplitter(Qt::Vertical, makeCard(m_planPage), makeCard(m_tables));
    m_rows->setCollapsible(0, false);
    m_rows->setSizes({7400, 2600});
    m_columns = makeSplitter(Qt::Horizontal, makeSidebar(), m_rows);
    m_columns->setCollapsible(1, false);
    m_columns->setStretchFactor(1, 1);
    m_columns->setSizes({268, 1000});

    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins(gutter, gutter, gutter, 0);
    layout->setSpacing(gutter);
    layout->addLayout(makeToolRow());
    layout->addWidget(m_notices);
    layout->addWidget(m_columns, 1);
    setCentralWidget(centre);

    resize(QSize(1600, 960).boundedTo(screen()->availableSize()));
    restoreGeometry(m_bench.settings.value(geometryKey).toByteArray());
    m_columns->restoreState(m_bench.settings.value(columnsKey).toByteArray());
    m_rows->restoreState(m_bench.settings.value(rowsKey).toByteArray());
}

void MainWindow::connectParts() {
    connect(&m_bench.loader, &Loader::failed, m_notices, &NoticeBar::showError);
    connect(&m_bench.planning, &Planning::failed, m_notices, &NoticeBar::showError);
    connect(&m_bench.session, &Session::opened, this, [this](const LoadedFile& file) {
        m_notices->showWarnings(file.warnings);
        setWindowTitle(shown("{} — Stowage", m_bench.session.document().name));
    });
    connect(m_exporter, &Exporter::failed, m_notices, &NoticeBar::showError);
    connect(m_exporter, &Exporter::exported, this, [this](const QString& message, const QStringList& warnings) {
        tell(message);
        m_notices->showWarnings(warnings);
    });
    const auto offerExport = [this] {
        for (QAction* action : m_exportMenu->actions()) action->setEnabled(m_bench.planning.sceneIsCurrent());
    };
    connect(&m_bench.planning, &Planning::sceneChanged, this, offerExport);
    offerExport();

    connect(&m_tables->tensors(), &TensorTable::visited, m_planPage, &PlanPage::reveal);
    connect(m_find, &FindBox::found, m_planPage, &PlanPage::reveal);
    connect(m_find, &FindBox::found, m_planPage, qOverload<>(&QWidget::setFocus));
    connect(m_find, &FindBox::dismissed, m_planPage, qOverload<>(&QWidget::setFocus));
    connect(m_find, &FindBox::reported, this, &MainWindow::tell);
}

void MainWindow::tell(const QString& message) {
    statusBar()->showMessage(message, 6000);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    m_bench.settings.setValue(geometryKey, saveGeometry());
    m_bench.settings.setValue(columnsKey, m_columns->saveState());
    m_bench.settings.setValue(rowsKey, m_rows->saveState());
    QMainWindow::closeEvent(event);
}

}  // namespace stowage::ui
