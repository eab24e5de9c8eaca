#include "ui/window/main_window.h"

#include "core/model/sizing.h"
#include "ui/lesson/tutor.h"
#include "ui/look/layouts.h"
#include "ui/look/widgets.h"
#include "ui/panels/alignment_notice.h"
#include "ui/panels/find_box.h"
#include "ui/panels/status_bar.h"
#include "ui/window/file_watcher.h"
#include "ui/window/help.h"
#include "ui/window/start_page.h"
#include "ui/window/tab_table.h"

#include <QCloseEvent>
#include <QMenuBar>
#include <QScreen>
#include <QSettings>
#include <QToolButton>

namespace stowage::ui {
namespace {

constexpr auto geometryKey = "window/geometry"_L1;

struct SizingWarnings {
    Options options;
    QStringList warnings;
};

SizingWarnings sizingWarningsOf(const Document& document) {
    SizingWarnings latest{.options = document.options};
    if (!capabilitiesOf(document).canResize) return latest;
    if (const auto resizing = resizingFor(document, document.options)) {
        for (const std::string& warning : resizing->warnings) latest.warnings << asSentence(uiText(warning));
    }
    return latest;
}

// Replaces the warnings that depend on dimensions and given sizes whenever those change, by undo too.
void keepSizingWarningsCurrent(const Session& session, NoticeBar& notices) {
    const auto latest = std::make_shared<SizingWarnings>();
    QObject::connect(&session, &Session::opened, &notices,
                     [&session, latest] { *latest = sizingWarningsOf(session.document()); });
    QObject::connect(&session, &Session::changed, &notices, [&session, &notices, latest] {
        if (sizedAlike(session.document().options, latest->options)) return;
        const SizingWarnings earlier = std::exchange(*latest, sizingWarningsOf(session.document()));
        if (earlier.warnings != latest->warnings) notices.replaceWarnings(earlier.warnings, latest->warnings);
    });
}

}  // namespace

MainWindow::MainWindow(Workbench& bench)
    : m_bench(bench),
      m_notices(new NoticeBar),
      m_exportMenu(new QMenu(this)),
      m_body(new WindowBody(bench, m_exportMenu)),
      m_saver(new Saver(bench, this, *m_notices)),
      m_opener(new Opener(bench, this, *m_saver)),
      m_exporter(new Exporter(bench, this, *m_notices)),
      m_learnMenu(new LearnMenu(bench, *m_body, *m_saver, m_exporter->figureSetup(), this)) {
    setWindowIcon(QIcon(u":/icons/stowage.svg"_s));
    m_status = new StatusBar(bench);
    setStatusBar(m_status);
    addFileMenu();
    addEditMenu();
    addViewMenu();
    addPlanMenu();
    menuBar()->addMenu(m_learnMenu);
    menuBar()->addMenu(makeHelpMenu(this));
    addActions(menuBar()->actions());  // Their keys must go on working while the menu bar is hidden.
    menuBar()->setNativeMenuBar(false);
    m_cornerButtons = makeCornerButtons();
    menuBar()->setCornerWidget(m_cornerButtons);
    setCentralWidget(makeWidget(makeColumn({m_notices, {m_body, 1}}, {.spacing = 4})));
    followPresenting();
    resize(QSize(1600, 960).boundedTo(screen()->availableSize()));
    restoreGeometry(bench.settings.value(geometryKey).toByteArray());
    connectParts();
    keepAlignmentNoticeCurrent(bench, *m_notices);
    m_body->focusTab();
    m_saver->offerRecovery();
}

MainWindow::~MainWindow() {
    dropTyping(*this);
}

void MainWindow::addFileMenu() {
    QMenu* menu = menuBar()->addMenu(u"&File"_s);
    menu->addAction(u"&New"_s, QKeySequence::New, this, [this] { m_opener->openBlank(currentSession()); });
    m_startCommands << menu->addAction(u"New &Graph"_s, this, [this] {
        m_saver->afterSavePrompt(m_bench.session, [this] {
            m_opener->cancel();
            m_bench.session.openBlank();
            m_body->showTab("graph");
        });
    });
    EditSession* script = m_bench.sessions.back();
    m_startCommands << menu->addAction(u"Ne&w Allocator Script"_s, Qt::CTRL | Qt::SHIFT | Qt::Key_N, this,
                                       [this, script] { m_opener->openBlank(*script); });
    m_toolActions << menu->addAction(u"&Open…"_s, QKeySequence::Open, m_opener, &Opener::ask);
    m_toolActions.back()->setIconText(u"Open"_s);
    m_startCommands.prepend(m_toolActions.back());
    menu->addMenu(m_opener->recentMenu());
    menu->addMenu(m_opener->samplesMenu());
    QAction* share = menu->addAction(u"A&dd a Model to This Arena…"_s, m_opener, &Opener::askForOtherModel);
    const auto offerSharing = [this, share] {
        const Session& session = m_bench.session;
        const Document& document = session.document();
        share->setVisible(document.options.target && !document.tfliteModels.empty() && !session.canSaveInPlace());
    };
    connect(menu, &QMenu::aboutToShow, this, offerSharing);
    menu->addSeparator();
    m_toolActions << menu->addAction(u"&Save"_s, QKeySequence::Save, this, [this] { m_saver->save(currentSession()); });
    menu->addAction(u"Save &As…"_s, Qt::CTRL | Qt::SHIFT | Qt::Key_S, this,
                    [this] { m_saver->saveAs(currentSession()); });
    menu->addSeparator();
    m_tensorCommands << m_exportMenu->addAction(u"&Export Plan as JSON, CSV, C Header or Model…"_s,
                                                Qt::CTRL | Qt::Key_E, m_exporter, &Exporter::askForPlan);
    m_tensorCommands << m_exportMenu->addAction(u"Export Re&port as HTML…"_s, m_exporter, &Exporter::askForReport);
    m_exportMenu->addAction(u"Export &Figure as SVG, PNG or PDF…"_s, Qt::CTRL | Qt::SHIFT | Qt::Key_E, this,
                            [this] { m_exporter->askForFigure(m_body->currentTab()); });
    m_exportMenu->addAction(u"Figure Se&tup…"_s, this,
                            [this] { m_exporter->figureSetup().edit(this, m_body->currentTab()); });
    for (Tab* tab : m_body->tabs()) m_exportMenu->addActions(tab->parts().exportCommands);
    menu->addActions(m_exportMenu->actions());
    menu->addSeparator();
    menu->addAction(u"&Quit"_s, Qt::CTRL | Qt::Key_Q, this, &QWidget::close);
}

void MainWindow::addEditMenu() {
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
    m_editMenu = new EditMenu(m_bench, undo, redo, this);
    menuBar()->addMenu(m_editMenu);
    connect(m_editMenu, &EditMenu::refused, this,
            [this](const Error& error) { m_body->currentTab().showRefusal(error); });
    connect(m_editMenu, &EditMenu::reported, this, &MainWindow::showStatus);
    connect(m_editMenu, &EditMenu::renameRequested, this, [this] { m_body->editInInspector(Field::Name); });
}

void MainWindow::addViewMenu() {
    constexpr double zoomStep = 1.5;
    QMenu* menu = menuBar()->addMenu(u"&View"_s);
    for (int key = Qt::Key_1; const TabType& type : tabTypes())
        menu->addAction(uiText(type.menuText), Qt::CTRL | static_cast<Qt::Key>(key++), this,
                        [this, id = type.id] { m_body->showTab(id); });
    menu->addSeparator();
    menu->addActions(m_body->panelCommands());
    Appearance& appearance = m_bench.appearance;
    QAction* present = menu->addAction(u"P&resent"_s, Qt::Key_F11, this,
                                       [&appearance] { appearance.setPresenting(!appearance.isPresenting()); });
    present->setToolTip(u"Fill the screen with the picture (F11)"_s);
    m_viewActions = m_body->panelCommands() << present;
    menu->addSeparator();
    menu->addAction(u"&Fit"_s, Qt::Key_F, this, [this] { m_body->currentTab().fit(); });
    m_tensorCommands << menu->addAction(u"Go to &Peak"_s, Qt::Key_P, this, [this] { m_body->currentTab().goToPeak(); });
    m_tensorCommands << menu->addAction(u"Go to S&tep"_s, Qt::Key_G, m_body, &WindowBody::editStep);
    for (Tab* tab : m_body->tabs()) menu->addActions(tab->parts().viewCommands);
    menu->addAction(u"Zoom &In"_s, this, [this] { m_body->currentTab().zoomBy(zoomStep); })
        ->setShortcuts({Qt::Key_Plus, Qt::Key_Equal, QKeySequence::ZoomIn});
    menu->addAction(u"Zoom &Out"_s, this, [this] { m_body->currentTab().zoomBy(1 / zoomStep); })
        ->setShortcuts({Qt::Key_Minus, QKeySequence::ZoomOut});
    menu->addSeparator();
    m_tensorCommands << menu->addAction(u"Fi&nd"_s, QKeySequence::Find, this, [this] {
        m_body->findBox().setFocus();
        m_body->findBox().selectAll();
    });
    m_tensorCommands << menu->addAction(u"Find Ne&xt"_s, Qt::Key_F3, this, [this] { m_body->findBox().findNext(1); });
    m_tensorCommands << menu->addAction(u"Find Pre&vious"_s, Qt::SHIFT | Qt::Key_F3, this,
                                        [this] { m_body->findBox().findNext(-1); });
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
        const auto& summaries = m_bench.planJob.summaries();
        const auto chosen = std::ranges::find(summaries, m_bench.planJob.chosen(), &PlannerSummary::planner);
        if (chosen == summaries.end()) return;
        const auto next = (chosen - summaries.begin() + direction + std::ssize(summaries)) % std::ssize(summaries);
        m_bench.session.choosePlanner(summaries[next].planner->id);
    };
    menu->addAction(u"&Next Planner"_s, Qt::Key_BracketRight, this, [step] { step(1); });
    menu->addAction(u"&Previous Planner"_s, Qt::Key_BracketLeft, this, [step] { step(-1); });
    QAction* dimensions = menu->addAction(u"&Dimensions"_s, Qt::Key_D, m_body, &WindowBody::editDimensions);
    connect(&m_bench.session, &Session::opened, dimensions,
            [this, dimensions] { dimensions->setEnabled(!m_bench.session.document().dimensions.empty()); });
    PlanJob& planJob = m_bench.planJob;
    QAction* search = menu->addAction(u"Search &Longer"_s, Qt::Key_L, this, [&planJob] {
        planJob.isSearching() ? planJob.stopSearch() : planJob.searchLonger();
    });
    connect(&planJob, &Activity::progressed, search, [&planJob, search] {
        search->setText(planJob.isSearching() ? u"&Stop Searching"_s : u"Search &Longer"_s);
        search->setEnabled(planJob.isSearching() || planJob.canSearchLonger());
    });
    menu->addSeparator();
    // Different tabs use the same keys, so the menu holds only the commands of the tab in front.
    const auto offerTabCommands = [this, menu, ownCount = menu->actions().size()] {
        for (QAction* action : menu->actions().mid(ownCount)) menu->removeAction(action);
        menu->addActions(m_body->currentTab().parts().planCommands);
    };
    connect(m_body, &WindowBody::switched, this, offerTabCommands);
    offerTabCommands();
}

QWidget* MainWindow::makeCornerButtons() {
    QBoxLayout* row = makeRow({}, {.margins = {0, 0, gutter, 0}, .spacing = 2});
    for (QAction* action : std::as_const(m_toolActions)) row->addWidget(makeButton(action, u"flat"_s));
    row->insertWidget(1, makeMenuButton(u"Samples"_s, m_opener->samplesMenu(), u"flat"_s));
    m_body->findBox().setFixedWidth(220);
    QWidget* find = makeWidget(makeRow({&m_body->findBox()}, {.margins = {gutter, 0, gutter, 0}}));
    setKind(find, u"fields"_s);
    row->addWidget(find);
    for (QAction* action : std::as_const(m_viewActions)) row->addWidget(makeButton(action, u"flat"_s));
    return makeWidget(row);
}

void MainWindow::showStartPage() {
    m_startPage = makeStartPage(
        {m_startCommands, m_learnMenu->lessons(), m_opener->recentMenu()->actions(), *m_opener->samplesMenu()});
    static_cast<QBoxLayout*>(centralWidget()->layout())->addWidget(m_startPage, 1);
    m_body->hide();
    m_cornerButtons->hide();
    m_startPage->setFocus();
}

void MainWindow::showBody() {
    if (!m_startPage) return;
    m_startPage->hide();
    std::exchange(m_startPage, nullptr)->deleteLater();
    m_body->show();
    m_cornerButtons->show();
    m_body->focusTab();
}

void MainWindow::followPresenting() {
    const bool presenting = m_bench.appearance.isPresenting();
    centralWidget()->layout()->setContentsMargins(presenting ? QMargins() : QMargins(gutter, 5, gutter, 0));
    if (menuBar()->isHidden() == presenting && isVisible()) return;
    menuBar()->setHidden(presenting);
    statusBar()->setHidden(presenting);
    m_body->focusTab();
    Q_EMIT presentingChanged(presenting);
}

void MainWindow::connectParts() {
    connect(&m_bench.loader, &Loader::failed, m_notices, &NoticeBar::showError);
    // A planner's refusal holds only until there is a plan again.
    connect(&m_bench.planJob, &PlanJob::failed, this, [this](const QString& message) {
        m_planningError = message;
        m_notices->showError(message);
    });
    connect(&m_bench.planJob, &PlanJob::sceneChanged, this, [this] {
        if (m_bench.planJob.sceneIsCurrent()) m_notices->withdraw(std::exchange(m_planningError, {}));
    });
    for (EditSession* session : m_bench.sessions) {
        m_histories.addStack(&session->history());
        new FileWatcher(*session, m_bench.loader, *m_notices);
        connect(session, &EditSession::aboutToOpen, this, [this] { dropTyping(*this); });
        connect(session, &EditSession::aboutToOpen, this, &MainWindow::showBody);
        connect(session, &EditSession::opened, this, [this](const LoadedFile& file) {
            m_notices->showWarnings(file.warnings);
            showTitle();
        });
        connect(session, &EditSession::changed, this, &MainWindow::showTitle);
        connect(session, &EditSession::saved, this, &MainWindow::showTitle);
    }
    for (const Tab* tab : m_body->tabs()) {
        connect(tab, &Tab::changed, this, &MainWindow::offerCommands);
        connect(tab, &Tab::failed, m_notices, &NoticeBar::showError);
        connect(tab, &Tab::exportRequested, m_exporter, &Exporter::askForSeries);
    }
    keepSizingWarningsCurrent(m_bench.session, *m_notices);
    connect(&m_bench.planJob, &PlanJob::documentInvalid, this,
            [this](const QString& reason) { m_notices->showError(u"The last change was taken back: "_s + reason); });
    connect(m_opener, &Opener::lessonOpened, &m_body->tutor(), &Tutor::start);
    connect(m_learnMenu, &LearnMenu::failed, m_notices, &NoticeBar::showError);
    connect(m_learnMenu, &LearnMenu::reported, this, &MainWindow::showStatus);
    connect(&m_bench.appearance, &Appearance::changed, this, &MainWindow::followPresenting);
    connect(m_body, &WindowBody::switched, this, &MainWindow::showBody);
    connect(m_body, &WindowBody::exportRequested, m_exporter, &Exporter::askForPlan);
    connect(&m_body->tutor(), &Tutor::failed, m_notices, &NoticeBar::showError);
    connect(&m_body->tutor(), &Tutor::aboutToDiscard, m_saver, &Saver::afterAllSavePrompts);
    connect(m_saver, &Saver::reported, this, &MainWindow::showStatus);
    connect(m_exporter, &Exporter::reported, this, &MainWindow::showStatus);
    connect(&m_bench.planJob, &PlanJob::sceneChanged, this, &MainWindow::offerCommands);
    connect(m_body, &WindowBody::switched, this, &MainWindow::offerCommands);
    offerCommands();
    connect(&m_body->findBox(), &FindBox::reported, this, &MainWindow::showStatus);
}

EditSession& MainWindow::currentSession() const {
    EditSession* tabSession = m_body->currentTab().parts().session;
    return tabSession ? *tabSession : m_bench.session;
}

void MainWindow::offerCommands() {
    const bool showsTensors = m_body->currentTab().parts().showsTensors;
    m_histories.setActiveStack(&currentSession().history());
    m_editMenu->setActive(showsTensors);
    m_status->setHint(m_body->currentTab().parts().hint);
    for (QAction* action : std::as_const(m_tensorCommands)) action->setEnabled(showsTensors && m_bench.planJob.scene());
    for (Tab* tab : m_body->tabs()) {
        for (QAction* action : tab->parts().exportCommands) action->setVisible(tab == &m_body->currentTab());
    }
    showTitle();
}

void MainWindow::showTitle() {
    QString name = currentSession().name();
    name.replace(u"[*]"_s, u"[*][*]"_s);
    setWindowTitle(name.isEmpty() ? u"Stowage[*]"_s : name + u"[*] — Stowage"_s);
    setWindowModified(std::ranges::any_of(m_bench.sessions, &EditSession::hasUnsavedWork));
}

void MainWindow::showStatus(const QString& message) {
    statusBar()->showMessage(message, 6000);
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (!m_saver->finishSaving()) {
        event->ignore();
        return;
    }
    if (const Status taken = takeTyping(*this); !taken) {
        event->ignore();
        m_notices->showError(uiText("The window stays open, since {}.", taken.error().message));
        return;
    }
    if (std::ranges::any_of(m_bench.sessions, &EditSession::hasUnsavedWork)) {
        event->ignore();
        m_saver->afterAllSavePrompts([this] { close(); });
        return;
    }
    m_opener->cancel();
    m_saver->discardBackups();
    m_body->rememberLayout();
    m_bench.settings.setValue(geometryKey, saveGeometry());
}

}  // namespace stowage::ui
