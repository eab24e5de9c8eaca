#include "ui/window/exporter.h"

#include "core/io/atomic_file.h"
#include "core/io/export.h"
#include "ui/look/file_dialogs.h"
#include "ui/look/strings.h"

#include <QDir>
#include <QWidget>

namespace stowage::ui {
namespace {

template <class Format>
QList<FileKind> kindsOf(std::span<const Format> formats) {
    QList<FileKind> kinds;
    for (const Format& format : formats) kinds.append({shown(format.title), shown(format.ending)});
    return kinds;
}

}  // namespace

Exporter::Exporter(Workbench& bench, QWidget* window, std::function<std::optional<Figure>()> makeFigure)
    : QObject(window), m_bench(bench), m_window(window), m_makeFigure(std::move(makeFigure)) {}

void Exporter::askForPlan() {
    askPathToWrite(m_window, m_bench.settings, u"Export Plan"_s, shown("{}-plan", m_bench.session.document().name),
                   kindsOf(planFormats()), [this](const QString& path) { writePlan(path); });
}

void Exporter::askForFigure() {
    const auto write = [this](const QString& path) {
        const auto figure = m_makeFigure();
        const Status written =
            checkReady(path, figure.has_value()).and_then([&] { return writeFigure(*figure, path.toStdString()); });
        report(path, written.map([] { return std::vector<std::string>(); }));
    };
    askPathToWrite(m_window, m_bench.settings, u"Export Figure"_s, shown(m_bench.session.document().name),
                   kindsOf(figureFormats()), write);
}

void Exporter::askForFigures(std::size_t count, const std::function<Figure(std::size_t)>& makeFigure) {
    constexpr std::size_t most = 999;
    if (count == 0 || count > most) {
        Q_EMIT failed(shown("A series can have 1 to {} figures, and there are {}.", most, counted(count, "request")));
        return;
    }
    std::vector<Figure> figures;  // Made now, since the run may change while the dialog is open.
    figures.reserve(count);
    for (std::size_t index = 0; index < count; ++index) figures.push_back(makeFigure(index));
    askPathToWrite(
        m_window, m_bench.settings, u"Export a Figure for Each Request"_s, u"request"_s, kindsOf(figureFormats()),
        [=, this](const QString& path) {
            const QFileInfo file(path);
            const auto pathOf = [&](std::size_t index) {
                return file.dir().filePath(file.completeBaseName() + shown("-{:03}.", index + 1) + file.suffix());
            };
            Status done;
            for (std::size_t index = 0; done && index < count; ++index) {
                if (QFileInfo::exists(pathOf(index)))
                    done = fail("{} exists already; choose another name", pathOf(index).toStdString());
            }
            for (std::size_t index = 0; done && index < count; ++index)
                done = writeFigure(figures[index], pathOf(index).toStdString());
            report(pathOf(0) + shown(" and {} more", count - 1), done.map([] { return std::vector<std::string>(); }));
        });
}

Status Exporter::checkReady(const QString& path, bool ready) const {
    if (isSameFile(path.toStdString(), m_bench.session.path().toStdString()) ||
        isSameFile(path.toStdString(), m_bench.session.document().path))
        return fail("{}: this is the file that is open; choose another name", path.toStdString());
    if (!ready) return fail("nothing was exported, since the plan is not ready yet");
    return {};
}

void Exporter::writePlan(const QString& path) {
    if (const Status ready = checkReady(path, m_bench.planning.sceneIsCurrent()); !ready) {
        report(path, fail(ready.error()));
        return;
    }
    m_jobs.start([this, path, scene = m_bench.planning.scene()](const Job& job) {
        job.post([this, path, outcome = exportPlan(scene->solution(), path.toStdString())] { report(path, outcome); });
    });
}

void Exporter::report(const QString& path, const Result<std::vector<std::string>>& outcome) {
    if (!outcome) {
        Q_EMIT failed(shown(outcome.error().message));
        return;
    }
    QStringList warnings;
    for (const std::string& warning : *outcome) warnings << asSentence(shown(warning));
    Q_EMIT exported(u"Exported to %1"_s.arg(path), warnings);
}

}  // namespace stowage::ui
