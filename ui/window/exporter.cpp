#include "ui/window/exporter.h"

#include "core/io/atomic_file.h"
#include "core/io/export.h"
#include "ui/canvas/plan_figure.h"
#include "ui/look/file_dialogs.h"
#include "ui/look/strings.h"

#include <QDir>
#include <QWidget>

namespace stowage::ui {
namespace {

template <class Format>
QList<FileKind> kindsOf(std::span<const Format> formats) {
    QList<FileKind> kinds;
    for (const Format& format : formats) kinds.append({uiText(format.title), uiText(format.ending)});
    return kinds;
}

QString numberedPath(const QString& path, std::size_t index) {
    const QFileInfo file(path);
    return file.dir().filePath(file.completeBaseName() + uiText("-{:03}.", index + 1) + file.suffix());
}

Status writeSeries(std::span<const Figure> figures, const QString& path) {
    for (std::size_t index = 0; index < figures.size(); ++index) {
        if (const QString target = numberedPath(path, index); QFileInfo::exists(target))
            return fail("{} exists already; choose another name", target.toStdString());
    }
    Status written;
    for (std::size_t index = 0; written && index < figures.size(); ++index)
        written = writeFigure(figures[index], numberedPath(path, index).toStdString());
    return written;
}

}  // namespace

Exporter::Exporter(Workbench& bench, QWidget* window, NoticeBar& notices)
    : QObject(window), m_bench(bench), m_window(window), m_notices(notices) {}

bool Exporter::takeTypingToExport() {
    const Status taken = takeTyping(*m_window);
    if (!taken) m_notices.showError(uiText("Nothing was exported, since {}.", taken.error().message));
    return taken.has_value();
}

void Exporter::askForPlan() {
    if (!takeTypingToExport()) return;
    const Document& document = m_bench.session.document();
    QList<FileKind> kinds = kindsOf(planFormats());
    // A plan for a runtime belongs in a copy of the model, so the model's own format comes first.
    if ((document.options.target && document.tfliteModels.size() == 1) || takesPlanBack(document)) {
        std::ranges::stable_partition(kinds, [&](const FileKind& kind) {
            return kind.ending != u".h" && uiText(document.path).endsWith(kind.ending);
        });
    }
    askPathToWrite(m_window, m_bench.settings, u"Export Plan"_s, uiText("{}-plan", document.name), kinds,
                   [this](const QString& path) { writePlan(path); });
}

void Exporter::askForReport() {
    if (!takeTypingToExport()) return;
    askPathToWrite(m_window, m_bench.settings, u"Export Report"_s, uiText("{}-report", m_bench.session.document().name),
                   {{u"Report as a web page"_s, u".html"_s}}, [this](const QString& path) { writePlan(path); });
}

void Exporter::askForFigure(const Tab& tab) {
    if (!takeTypingToExport()) return;
    const auto write = [this, &tab](const QString& path) {
        const auto figure = tab.figure(m_figureSetup.style());
        const Status ready = checkReady(path, figure.has_value());
        report(path, ready ? writeFigure(*figure, path.toStdString()) : ready);
    };
    askPathToWrite(m_window, m_bench.settings, u"Export Figure"_s, uiText(m_bench.session.document().name),
                   kindsOf(figureFormats()), write);
}

void Exporter::askForSeries(const FigureSeries& series) {
    constexpr std::size_t most = 999;
    if (series.count == 0 || series.count > most) {
        m_notices.showError(uiText("A series can have 1 to {} figures, and there are {}.", most,
                                   counted(series.count, series.subject)));
        return;
    }
    std::vector<Figure> figures;  // They are made now, since the tab may change while the dialog is open.
    figures.reserve(series.count);
    const FigureStyle style = m_figureSetup.style();
    for (std::size_t index = 0; index < series.count; ++index) figures.push_back(series.figureAt(index, style));
    const auto write = [this, figures](const QString& path) {
        report(numberedPath(path, 0) + uiText(" and {} more", figures.size() - 1), writeSeries(figures, path));
    };
    askPathToWrite(m_window, m_bench.settings, series.title, uiText(series.subject), kindsOf(figureFormats()), write);
}

Status Exporter::checkReady(const QString& path, bool ready) const {
    const auto isOpenIn = [&](const EditSession* session) {
        return isSameFile(path.toStdString(), session->path().toStdString());
    };
    const auto isTheOutput = [&](const std::string& other) { return isSameFile(path.toStdString(), other); };
    if (std::ranges::any_of(m_bench.sessions, isOpenIn) ||
        std::ranges::any_of(m_bench.session.otherFiles().paths(), isTheOutput) ||
        isSameFile(path.toStdString(), m_bench.session.document().path))
        return fail("{}: this is the file that is open; choose another name", path.toStdString());
    if (!ready) return fail("nothing was exported, since the plan is not ready yet");
    return {};
}

void Exporter::writePlan(const QString& path) {
    if (const Status ready = checkReady(path, m_bench.planJob.sceneIsCurrent()); !ready) {
        report(path, ready);
        return;
    }
    m_jobs.start([this, path, scene = m_bench.planJob.scene()](const Job& job) {
        const auto warnings = exportPlan(scene->solution(), path.toStdString());
        job.post([=, this] { warnings ? report(path, {}, *warnings) : report(path, fail(warnings.error())); });
    });
}

void Exporter::report(const QString& path, const Status& written, std::span<const std::string> warnings) {
    if (!written) {
        m_notices.showError(uiText(written.error().message));
        return;
    }
    QStringList sentences;
    for (const std::string& warning : warnings) sentences << asSentence(uiText(warning));
    m_notices.showWarnings(sentences);
    Q_EMIT reported(u"Exported to %1"_s.arg(path));
}

}  // namespace stowage::ui
