#include "ui/window/main_window.h"

#include "ui/buddy/buddy_page.h"
#include "ui/canvas/plan_figure.h"
#include "ui/graph/graph_page.h"
#include "ui/lesson/learn_menu.h"
#include "ui/lesson/lesson_panel.h"
#include "ui/look/widgets.h"
#include "ui/panels/find_box.h"
#include "ui/panels/notice_bar.h"
#include "ui/panels/option_controls.h"
#include "ui/panels/status_bar.h"
#include "ui/plan/plan_page.h"
#include "ui/window/edit_menu.h"
#include "ui/window/exporter.h"
#include "ui/window/help.h"
#include "ui/window/opener.h"
#include "ui/window/sizing_warnings.h"

#include <QBoxLayout>
#include <QCloseEvent>
#include <QMenuBar>
#include <QScreen>
#include <QSettings>
#include <QToolButton>

namespace stowage::ui {
namespace {

constexpr auto geometryKey = "window/geometry"_L1;

}  // namespace

MainWindow::MainWindow(Workbench& bench)
    : m_bench(bench),
      m_notices(new NoticeBar),
      m_views(new Views(bench)),
      m_saver(new Saver(bench, this, *m_notices)),
      m_opener(new Opener(bench, this, *m_saver)),
      m_exporter(new Exporter(bench, this, [this] { return m_views->page().figure(defaultFigureSize); })) {
    setWindowIcon(QIcon(u":/icons/stowage.svg"_s));
    setStatusBar(new StatusBar(bench));
    addFileMenu();
    addEditMenu();
    addViewMenu();
    addPlanMenu();
    menuBar()->addMenu(makeLearnMenu(bench, m_views->lessonPanel().commands(), this));
    addHelpMenu();
    layOut();
    connectParts();
    showTitle();
    m_views->focusPage();
    m_saver->offerLeftover();
}

void MainWindow::addFileMenu() {
    QMenu* menu = menuBar()->addMenu(u"&File"_s);
    menu->addAction(u"&New"_s, QKeySequence::New, this, [this] {
        if (workInFront() == Saver::Work::Script) {
            m_opener->openNewScript();
        } else {
            m_opener->openNew();
        }
    });
    m_toolActions << menu->addAction(u"&Open…"_s, QKeySequence::Open, m_opener, &Opener::ask);
    m_toolActions.back()->setIconText(u"Open"_s);
    menu->addMenu(m_opener->recentMenu());
    menu->addMenu(m_opener->samplesMenu());
    menu->addSeparator();
    m_toolActions << menu->addAction(u"&Save"_s, QKeySequence::Save, this, [this] { m_saver->save(workInFront()); });
    menu->addAction(u"Save &As…"_s, Qt::CTRL | Qt::SHIFT | Qt::Key_S, this, [this] { m_saver->saveAs(workInFront()); });
    menu->addSeparator();
    m_exportMenu = new QMenu(this);
    m_planCommands << m_exportMenu->addAction(u"&Export Plan as JSON, CSV, C Header or TFLite…"_s, Qt::CTRL | Qt::Key_E,
                                              m_exporter, &Exporter::askForPlan);
    m_exportMenu->addAction(u"Export &Figure as SVG, PNG or PDF…"_s, Qt::CTRL | Qt::SHIFT | Qt::Key_E, m_exporter,
                            &Exporter::askForFigure);
    m_buddyCommands << m_exportMenu->addAction(u"Export a Figure for Each Re&quest…"_s, this, [this] {
        m_exporter->askForFigures(m_bench.buddy.run()->outcomes().size(), [this](std::size_t request) {
            return m_views->buddyPage().figureAfter(request, defaultFigureSize);
        });
    });
    menu->addActions(m_exportMenu->actions());
    menu->addSeparator();
    menu->addAction(u"&Quit"_s, Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void MainWindow::addEditMenu() {
    m_histories.addStack(&m_bench.session.history());
    m_histories.addStack(&m_bench.buddy.history());
    QAction* undo = m_histories.createUndoAction(this, u"&Undo"_s);
    QAction* redo = m_histories.createRedoAction(this, u"&Redo"_s);
    undo->setShortcut(QKeySequence::Undo);
    redo->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    undo->setIconText(u"Undo"_s);
    redo->setIconText(u"Redo"_s);
    // By default a tooltip would be the step's title, in which a name could pass for markup.
    undo->setToolTip(u"Undo (Ctrl+Z)"_s);
    redo->setToolTip(u"Redo (Ctrl+Shift+Z)"_s);
    m_toolActions << undo << redo;
    EditMenu* menu = m_editMenu = new EditMenu(m_bench, undo, redo, this);
    menuBar()->addMenu(menu);
    connect(menu, &EditMenu::refused, this,
            [this](const Error& error) { m_views->canvasPage().canvas().showRefusal(error); });
    connect(menu, &EditMenu::reported, this, &MainWindow::tell);
    connect(menu, &EditMenu::renameRequested, this, [this] { m_views->editInInspector(Field::Name); });
}

void MainWindow::addViewMenu() {
    constexpr double zoomStep = 1.5;
    QMenu* menu = menuBar()->addMenu(u"&View"_s);
    menu->addAction(u"Pl&an"_s, Qt::CTRL | Qt::Key_1, this, [this] { m_views->setCurrent(View::Plan); });
    menu->addAction(u"&Compare"_s, Qt::CTRL | Qt::Key_2, this, [this] { m_views->setCurrent(View::Compare); });
    menu->addAction(u"&Graph"_s, Qt::CTRL | Qt::Key_3, this, [this] { m_views->setCurrent(View::Graph); });
    menu->addAction(u"&Buddy Space"_s, Qt::CTRL | Qt::Key_4, this, [this] { m_views->setCurrent(View::Buddy); });
    menu->addAction(u"&Sweep"_s, Qt::CTRL | Qt::Key_5, this, [this] { m_views->setCurrent(View::Sweep); });
    menu->addSeparator();
    menu->addAction(u"&Fit"_s, Qt::Key_F, this, [this] { m_views->page().fit(); });
    m_planCommands << menu->addAction(u"Go to &Peak"_s, Qt::Key_P, this, [this] { m_views->page().goToPeak(); });
    m_planCommands << menu->addAction(u"Go to S&tep"_s, Qt::Key_G, m_views, &Views::editStep);
    QAction* failure = menu->addAction(u"Go to Next Out of Memor&y"_s, Qt::Key_O, this, [this] {
        m_views->setCurrent(View::Plan);
        m_views->planPage().goToNextFailure();
    });
    connect(&m_bench.planning, &Planning::sceneChanged, failure, [this, failure] {
        failure->setEnabled(m_bench.planning.scene() && !m_bench.planning.scene()->failures().empty());
    });
    menu->addAction(u"Zoom &In"_s, this, [this] { m_views->page().zoomBy(zoomStep); })
        ->setShortcuts({Qt::Key_Plus, Qt::Key_Equal, QKeySequence::ZoomIn});
    menu->addAction(u"Zoom &Out"_s, this, [this] { m_views->page().zoomBy(1 / zoomStep); })
        ->setShortcuts({Qt::Key_Minus, QKeySequence::ZoomOut});
    menu->addSeparator();
    m_planCommands << menu->addAction(u"Fi&nd"_s, QKeySequence::Find, this, [this] {
        m_views->findBox().setFocus();
        m_views->findBox().selectAll();
    });
    m_planCommands << menu->addAction(u"Find Ne&xt"_s, Qt::Key_F3, this, [this] { m_views->findBox().findNext(1); });
    m_planCommands << menu->addAction(u"Find Pre&vious"_s, Qt::SHIFT | Qt::Key_F3, this,
                                      [this] { m_views->findBox().findNext(-1); });
    menu->addSeparator();
    const auto addSwitch = [&](const QString& text, bool on, void (Appearance::*set)(bool)) {
        QAction* action = menu->addAction(text);
        action->setCheckable(true);
        action->setChecked(on);
        connect(action, &QAction::triggered, &m_bench.appearance, set);
    };
    addSwitch(u"&Dark Theme"_s, m_bench.appearance.isDark(), &Appearance::setDark);
    addSwitch(u"&Large Text"_s, m_bench.appearance.hasLargeText(), &Appearance::setLargeText);
    addSwitch(u"&Motion"_s, m_bench.appearance.hasMotion(), &Appearance::setMotion);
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
    QAction* dimensions = menu->addAction(u"&Dimensions"_s, Qt::Key_D, m_views, &Views::editDimensions);
    connect(&m_bench.session, &Session::opened, dimensions,
            [this, dimensions] { dimensions->setEnabled(!m_bench.session.document().dimensions.empty()); });
    Planning& planning = m_bench.planning;
    QAction* search = menu->addAction(u"Search &Longer"_s, Qt::Key_L, this, [&planning] {
        planning.isSearching() ? planning.stopSearch() : planning.searchLonger();
    });
    connect(&planning, &Activity::progressed, search, [&planning, search] {
        search->setText(planning.isSearching() ? u"&Stop Searching"_s : u"Search &Longer"_s);
        search->setEnabled(planning.isSearching() || planning.canSearchLonger());
    });
    menu->addSeparator();
    // The two transports have the same keys, so the menu holds only that of the page in front.
    const auto offerTransport = [this, menu] {
        const QList<QAction*> replay = m_views->planPage().replayCommands();
        const QList<QAction*> buddy = m_views->buddyPage().commands();
        for (QAction* action : replay + buddy) menu->removeAction(action);
        if (m_views->current() == View::Plan) menu->addActions(replay);
        if (m_views->current() == View::Buddy) menu->addActions(buddy);
    };
    connect(m_views, &Views::switched, this, offerTransport);
    offerTransport();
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
    for (QAction* action : m_toolActions) row->addWidget(makeButton(action));
    row->insertWidget(1, makeMenuButton(u"Samples"_s, m_opener->samplesMenu()));
    row->addSpacing(gutter);
    auto* options = new OptionControls(m_bench);
    connect(options, &OptionControls::finished, m_views, &Views::focusPage);
    row->addWidget(options);
    row->addStretch(1);
    row->addWidget(makeMenuButton(u"Export…"_s, m_exportMenu, u"primary"_s));
    return row;
}

void MainWindow::layOut() {
    auto* centre = new QWidget;
    auto* layout = new QVBoxLayout(centre);
    layout->setContentsMargins(gutter, gutter, gutter, 0);
    layout->setSpacing(gutter);
    layout->addLayout(makeToolRow());
    layout->addWidget(m_notices);
    layout->addWidget(m_views, 1);
    setCentralWidget(centre);

    resize(QSize(1600, 960).boundedTo(screen()->availableSize()));
    restoreGeometry(m_bench.settings.value(geometryKey).toByteArray());
}

void MainWindow::connectParts() {
    connect(&m_bench.loader, &Loader::failed, m_notices, &NoticeBar::showError);
    // A planner's refusal holds only until there is a plan again.
    connect(&m_bench.planning, &Planning::failed, this,
            [this](const QString& message) { m_notices->showError(m_planningError = message); });
    connect(&m_bench.planning, &Planning::sceneChanged, this, [this] {
        if (m_bench.planning.sceneIsCurrent()) m_notices->withdraw(std::exchange(m_planningError, {}));
    });
    connect(&m_bench.session, &Session::opened, this, [this](const LoadedFile& file) {
        m_notices->showWarnings(file.warnings);
        showTitle();
    });
    keepSizingWarningsCurrent(m_bench.session, *m_notices);
    connect(&m_bench.session, &Session::changed, this, &MainWindow::showTitle);
    connect(&m_bench.session, &Session::saved, this, &MainWindow::showTitle);
    connect(&m_bench.planning, &Planning::documentUnsound, this,
            [this](const QString& reason) { m_notices->showError(u"The last change was taken back: "_s + reason); });
    connect(m_opener, &Opener::lessonOpened, this,
            [this](const LoadedFile& file) { m_views->tutor().start(*file.lesson, file.path); });
    connect(&m_views->tutor(), &Tutor::failed, m_notices, &NoticeBar::showError);
    connect(&m_views->tutor(), &Tutor::aboutToDiscard, m_saver, &Saver::whenAllIsSafeToLeave);
    connect(m_saver, &Saver::reported, this, &MainWindow::tell);
    connect(&m_views->graphPage(), &GraphPage::failed, m_notices, &NoticeBar::showError);
    connect(m_exporter, &Exporter::failed, m_notices, &NoticeBar::showError);
    connect(m_exporter, &Exporter::exported, this, [this](const QString& message, const QStringList& warnings) {
        tell(message);
        m_notices->showWarnings(warnings);
    });
    connect(&m_bench.planning, &Planning::sceneChanged, this, &MainWindow::offerCommands);
    connect(&m_bench.buddy, &BuddySession::runChanged, this, &MainWindow::offerCommands);
    connect(&m_bench.buddy.history(), &QUndoStack::cleanChanged, this, &MainWindow::showTitle);
    connect(&m_bench.buddy, &BuddySession::failed, m_notices, &NoticeBar::showError);
    connect(&m_bench.loader, &Loader::loaded, this, [this](const LoadedFile& file) {
        if (file.script) m_notices->showWarnings(file.warnings);
    });
    connect(m_views, &Views::switched, this, &MainWindow::offerCommands);
    offerCommands();
    connect(&m_views->findBox(), &FindBox::reported, this, &MainWindow::tell);
}

Saver::Work MainWindow::workInFront() const {
    return m_views->current() == View::Buddy && !m_bench.buddy.followsDocument() ? Saver::Work::Script
                                                                                 : Saver::Work::Document;
}

void MainWindow::offerCommands() {
    const bool buddy = m_views->current() == View::Buddy;
    m_histories.setActiveStack(workInFront() == Saver::Work::Script ? &m_bench.buddy.history()
                                                                    : &m_bench.session.history());
    m_editMenu->setActive(!buddy);
    for (QAction* action : std::as_const(m_planCommands)) action->setEnabled(!buddy && m_bench.planning.scene());
    for (QAction* action : std::as_const(m_buddyCommands)) action->setVisible(buddy);
    showTitle();
}

void MainWindow::showTitle() {
    QString name = m_saver->nameOf(workInFront());
    name.replace(u"[*]"_s, u"[*][*]"_s);
    setWindowTitle(name.isEmpty() ? u"Stowage[*]"_s : name + u"[*] — Stowage"_s);
    setWindowModified(m_bench.session.hasUnsavedWork() || m_bench.buddy.hasUnsavedWork());
}

void MainWindow::tell(const QString& message) {
    statusBar()->showMessage(message, 6000);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!m_mayClose && isWindowModified()) {
        event->ignore();
        m_saver->whenAllIsSafeToLeave([this] {
            m_mayClose = true;
            close();
        });
        return;
    }
    m_saver->endRun();
    m_views->rememberLayout();
    m_bench.settings.setValue(geometryKey, saveGeometry());
}

}  // namespace stowage::ui
