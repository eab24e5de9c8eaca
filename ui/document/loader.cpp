#include "ui/document/loader.h"

#include "core/pipeline/pipeline.h"
#include "ui/document/background_free.h"
#include "ui/look/strings.h"

#include <QFile>
#include <QFileInfo>

namespace stowage::ui {
namespace {

Result<Import> read(const QString& path, const ReadContext& context) {
    QFile sample(path);
    if (!path.startsWith(u":/"_s) || !sample.open(QIODevice::ReadOnly)) return readFile(path.toStdString(), context);
    return readBytes(sample.readAll().toStdString(), QFileInfo(path).fileName().toStdString(), context);
}

Result<Import> readTogether(const QString& path, const OtherFiles& others, const Options& overrides,
                            const ReadContext& context) {
    if (others.paths().empty()) return read(path, context);
    const auto readDocument = [&](const std::string& each) -> Result<ImportedDocument> {
        auto import = read(QString::fromStdString(each), context);
        if (!import) return fail(import.error());
        auto* document = std::get_if<ImportedDocument>(&*import);
        return document ? std::move(*document) : ImportedDocument{.displayName = displayPath(each)};
    };
    return readDocument(path.toStdString())
        .and_then([&](ImportedDocument main) { return joinInput(std::move(main), others, overrides, readDocument); })
        .map([](ImportedDocument joined) { return Import(std::move(joined)); });
}

Result<LoadedFile> lowerDocument(ImportedDocument imported, const QString& path, const Options& overrides,
                                 const std::stop_token& stop) {
    LoadedFile file{.path = path, .mayOverwrite = imported.origin == FileOrigin::Document};
    openAtDeviceOfMostInterest(imported);

    const std::string place = imported.displayName;
    const auto onWarning = [&](const std::string& warning) { file.warnings.append(asSentence(uiText(warning))); };
    const auto loaded =
        loadProblem(std::move(imported),
                    {.overrides = overrides, .adoptsOrder = true, .context = {.stop = stop}, .onWarning = onWarning});
    if (!loaded) return fail(loaded.error());
    if (const auto planner = chosenPlanner(*loaded->problem); !planner) return fail(planner.error().within(place));
    file.content = withBackgroundFree(loaded->problem);
    constexpr std::size_t mostContradictions = 3;
    if (!loaded->contradictions.empty())
        file.warnings.append(asSentence(uiText(listed(loaded->contradictions, "and", mostContradictions))));
    return file;
}

Result<LoadedFile> toLoadedFile(Result<Import> import, const QString& path, const Options& overrides,
                                const std::stop_token& stop) {
    if (!import) return fail(import.error());
    if (auto* lesson = std::get_if<Lesson>(&*import)) return LoadedFile{path, std::move(*lesson)};
    auto* script = std::get_if<ImportedScript>(&*import);
    if (!script) return lowerDocument(std::get<ImportedDocument>(std::move(*import)), path, overrides, stop);
    const ImportedDocument blank{
        .document = {.name = "untitled"}, .warnings = script->warnings, .displayName = displayPath(path.toStdString())};
    auto file = lowerDocument(blank, path, overrides, stop);
    if (file) file->content = LoadedScript{std::move(script->script), std::get<ProblemPtr>(file->content)};
    return file;
}

}  // namespace

Result<LoadedFile> loadFile(const QString& path, const Options& overrides, const OtherFiles& others,
                            const ReadContext& context) {
    const auto stamp = stampOf(path);  // Taken first, so that a write during the reading counts as a change.
    auto import = readTogether(path, others, overrides, {context.stop, context.onProgress, overrides.part()});
    return toLoadedFile(std::move(import), path, overrides, context.stop).map([&](LoadedFile file) {
        file.stamp = stamp;
        file.overrides = overrides;
        file.others = others;
        return file;
    });
}

Result<LoadedFile> loadContent(std::string_view content, const std::string& name, const Options& overrides) {
    return toLoadedFile(readBytes(content, name, {.part = overrides.part()}), {}, overrides, {});
}

void Loader::open(const QString& path, const Options& overrides, const OtherFiles& others) {
    m_jobs.cancel();
    const QString description = u"Reading %1"_s.arg(QFileInfo(path).fileName());
    setBusy(description);
    m_jobs.start([=, this](const Job& job) {
        const auto onProgress = [&](double fraction) { job.post([=, this] { setBusy(description, fraction); }); };
        job.post([this, file = loadFile(path, overrides, others, {.stop = job.stop(), .onProgress = onProgress})] {
            if (!file) {
                reportFailure(uiText(file.error().message));
                return;
            }
            Q_EMIT loaded(*file);
            setIdle();
        });
    });
}

void Loader::cancel() {
    m_jobs.cancel();
    setIdle();
}

void Loader::reportFailure(const QString& message) {
    Q_EMIT failed(message);
    setIdle();
}

}  // namespace stowage::ui
