#include "ui/window/launch.h"

#include "core/io/atomic_file.h"
#include "ui/canvas/plan_figure.h"
#include "ui/lesson/tutor.h"
#include "ui/look/strings.h"
#include "ui/window/main_window.h"
#include "ui/window/samples.h"
#include "ui/window/tab_table.h"

#include <QApplication>
#include <QBuffer>
#include <QDeadlineTimer>
#include <QLoggingCategory>
#include <QSettings>
#include <QTemporaryDir>
#include <QTimer>
#include <QToolTip>

#include <ostream>

namespace stowage::ui {
namespace {

// Our own arguments are parsed already, and Qt must not act on them.
struct Application {
    Application() {
        QApplication::setApplicationName(u"Stowage"_s);
        QApplication::setDesktopFileName(u"stowage"_s);
    }

    std::string name = "stowage-gui";
    std::array<char*, 2> arguments{name.data(), nullptr};
    int count = 1;
    QApplication qt{count, arguments.data()};
};

QString pathOf(const Launch& launch) {
    return launch.file.empty() ? uiText(firstSample) : QString::fromStdString(launch.file);
}

QSize sizeOf(const Launch& launch, QSize usual) {
    return launch.size ? QSize(launch.size->first, launch.size->second) : usual;
}

void showRequestedTab(WindowBody& body, const Launch& launch, const LoadedFile& file) {
    if (!launch.view) return;
    body.showTab(*launch.view);
    if (!launch.file.empty()) body.currentTab().launchWith(file);
}

void openAtOnce(Workbench& bench, Tutor& tutor, const LoadedFile& file) {
    const auto* lesson = std::get_if<Lesson>(&file.content);
    lesson ? tutor.start(*lesson, file.path) : bench.sessionFor(file).open(file);
}

bool opensStartPage(const Launch& launch) {
    return launch.file.empty() && !launch.view && !launch.presents && launch.options == Options();
}

void fillScreenWhilePresenting(MainWindow& window) {
    QObject::connect(&window, &MainWindow::presentingChanged, &window, [&window](bool presenting) {
        window.setWindowState(window.windowState().setFlag(Qt::WindowFullScreen, presenting));
        if (presenting)
            QToolTip::showText(window.geometry().topRight(), u"F11 ends the presentation."_s, &window, {}, 2500);
    });
}

void waitUntil(const std::function<bool()>& done, QDeadlineTimer deadline = QDeadlineTimer::Forever) {
    QTimer heartbeat;
    heartbeat.start(100);
    while (!done() && !deadline.hasExpired()) QApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

Status writeScreenshot(QWidget& window, const std::string& path) {
    // Each pass settles one level of the nested layouts.
    for (int pass = 0; pass < 8; ++pass) QApplication::processEvents();
    QBuffer png;
    window.grab().save(&png, "PNG");
    return writeFileAtomically(path, [&](std::ostream& out) { out.write(png.data().constData(), png.size()); });
}

Status checkOutputs(const Launch& launch, const std::string& screenshotPath, const std::string& figurePath) {
    std::vector<std::string> inputs = launch.others.paths();
    inputs.push_back(launch.file);
    for (const std::string& path : {screenshotPath, figurePath}) {
        for (const std::string& input : inputs) {
            if (Status distinct = checkNotInput(input, path); !distinct) return distinct;
        }
    }
    if (!screenshotPath.empty() && !lowerCased(screenshotPath).ends_with(".png"))
        return fail("{}: a screenshot is a PNG, so the name must end in .png", printable(screenshotPath));
    return figurePath.empty() ? Status{} : figureFormatFor(figurePath).map([](auto) {});
}

}  // namespace

Status runWindow(const Launch& launch) {
#ifdef Q_OS_LINUX
    if (std::ranges::all_of(std::array{"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}, qEnvironmentVariableIsEmpty))
        return fail("there is no display; use --screenshot or --figure, or 'stowage plan' for text");
#endif
    const Application application;
    QSettings settings(u"stowage"_s, u"stowage"_s);
    Workbench bench(settings);
    if (launch.dark) bench.appearance.overrideDark(*launch.dark);
    bench.planJob.setContext({.threads = launch.threads, .search = launch.search});
    MainWindow window(bench);
    window.resize(sizeOf(launch, window.size()));
    const auto opened = [&](const LoadedFile& file) { showRequestedTab(window.body(), launch, file); };
    QObject::connect(&bench.loader, &Loader::loaded, &window, opened, Qt::SingleShotConnection);
    if (opensStartPage(launch)) window.showStartPage();
    window.show();
    window.activateWindow();
    fillScreenWhilePresenting(window);
    bench.appearance.setPresenting(launch.presents);
    if (!opensStartPage(launch)) bench.loader.open(pathOf(launch), launch.options, launch.others);
    QApplication::exec();
    return {};
}

Result<Verdict> writePictures(const Launch& launch, const std::string& screenshotPath, const std::string& figurePath,
                              const std::function<void(const std::string&)>& warn) {
    if (const Status usable = checkOutputs(launch, screenshotPath, figurePath); !usable) return fail(usable.error());
    qputenv("QT_QPA_PLATFORM", "offscreen");
    QLoggingCategory::setFilterRules(u"default.warning=false"_s);  // That platform lists all it cannot do.
    const Application application;
    const auto file = loadFile(pathOf(launch), launch.options, launch.others);
    if (!file) return fail(file.error());
    for (const QString& warning : file->warnings) warn(warning.toStdString());

    const QTemporaryDir scratch;
    QSettings settings(scratch.filePath(u"settings.ini"_s), QSettings::IniFormat);
    Workbench bench(settings);
    bench.appearance.overrideDark(launch.dark.value_or(false));
    bench.appearance.setMotion(false);
    bench.planJob.setContext({.threads = launch.threads, .search = launch.search});
    MainWindow window(bench);
    window.resize(sizeOf(launch, {1600, 960}));
    bench.appearance.setPresenting(launch.presents);
    window.show();
    if (opensStartPage(launch) && figurePath.empty()) {
        window.showStartPage();
        return writeScreenshot(window, screenshotPath).map([] { return Verdict::NoCapacity; });
    }

    QString failure;
    const auto note = [&](const QString& message) { failure = message; };
    QObject::connect(&bench.planJob, &PlanJob::failed, &window, note);
    WindowBody& body = window.body();
    for (const Tab* tab : body.tabs()) QObject::connect(tab, &Tab::failed, &window, note);
    QObject::connect(&body.tutor(), &Tutor::failed, &window, note);
    openAtOnce(bench, body.tutor(), *file);
    if (!failure.isEmpty()) return fail("{}", failure.toStdString());
    showRequestedTab(body, launch, *file);
    const Tab& tab = body.currentTab();
    const auto figure = [&] { return tab.figure({sizeOf(launch, defaultFigureSize), bench.theme()}); };
    const auto await = [&](const std::function<bool()>& ready) -> Status {
        waitUntil([&] { return ready() || !failure.isEmpty(); });
        return failure.isEmpty() ? Status{} : fail("{}: {}", displayPath(launch.file), failure.toStdString());
    };
    if (const Status planned = await([&] { return bench.planJob.sceneIsFinal(); }); !planned)
        return fail(planned.error());
    for (const std::string& warning : bench.planJob.scene()->warnings()) warn(warning);
    if (!screenshotPath.empty() || &tab != body.tabs().front()) {
        // The other planners' totals are worth a wait, but on some large files they take many minutes.
        waitUntil([&] { return !bench.isBusy() && !bench.adviceJob.isPending(); },
                  QDeadlineTimer(std::chrono::seconds(30)));
    }

    Status written = await([&] { return figure() || !tab.whyNoFigure().isEmpty(); });
    if (written && !figure())
        written = fail("{}: {}", displayPath(file->path.toStdString()), tab.whyNoFigure().toStdString());
    if (written && !figurePath.empty()) written = writeFigure(*figure(), figurePath);
    if (written && !screenshotPath.empty()) written = writeScreenshot(window, screenshotPath);
    return written.map([&] { return verdictOf(bench.planJob.scene()->solution()); });
}

}  // namespace stowage::ui
