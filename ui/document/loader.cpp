#include "ui/document/loader.h"

#include "core/pipeline/pipeline.h"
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

// The first that ran out of memory, or else the one with the most bytes in its addresses.
std::string mostTellingDevice(const Trace& trace) {
    const auto interest = [](const TracedDevice& device) {
        return std::tuple(device.failures.empty() ? -maxStep : -device.failures.front().step, device.reserved.peak,
                          device.addresses.empty() ? 0 : device.addresses.back().offset);
    };
    return std::ranges::max_element(trace.devices, {}, interest)->pool;
}

Result<LoadedFile> settle(Result<Import> import, const QString& path, const Options& overrides,
                          const std::stop_token& stop) {
    if (!import) return fail(import.error());
    LoadedFile file{.path = path};
    ImportedDocument imported{.document = {.name = "untitled"}, .displayName = displayPath(path.toStdString())};
    if (auto* script = std::get_if<ImportedScript>(&*import)) {
        file.script = std::move(script->script);
        imported.warnings = std::move(script->warnings);
        imported.origin = FileOrigin::Document;
    } else if (auto* lesson = std::get_if<Lesson>(&*import)) {
        file.lesson = std::move(*lesson);
    } else {
        imported = std::get<ImportedDocument>(std::move(*import));
    }
    file.isDocument = imported.origin == FileOrigin::Document;
    if (const Trace& trace = *imported.document.trace; trace.devices.size() > 1 && !file.isDocument)
        imported.document.options.pool = mostTellingDevice(trace);

    const std::string place = imported.displayName;
    const auto onWarning = [&](const std::string& warning) { file.warnings.append(asSentence(shown(warning))); };
    const auto loaded =
        loadProblem(std::move(imported),
                    {.overrides = overrides, .adoptsOrder = true, .context = {.stop = stop}, .onWarning = onWarning});
    if (!loaded) return fail(loaded.error());
    if (const auto planner = chosenPlanner(*loaded->problem); !planner) return fail(planner.error().within(place));
    file.problem = loaded->problem;
    constexpr std::size_t mostContradictions = 3;
    if (!loaded->contradictions.empty())
        file.warnings.append(asSentence(shown(listed(loaded->contradictions, "and", mostContradictions))));
    return file;
}

}  // namespace

Result<LoadedFile> loadFile(const QString& path, const Options& overrides, const ReadContext& context) {
    return settle(read(path, context), path, overrides, context.stop);
}

Result<LoadedFile> loadContent(std::string_view content, const std::string& name, const Options& overrides) {
    return settle(readBytes(content, name), {}, overrides, {});
}

void Loader::open(const QString& path, const Options& overrides) {
    m_jobs.cancel();
    const QString description = u"Reading %1"_s.arg(QFileInfo(path).fileName());
    setBusy(description);
    m_jobs.start([=, this](const Job& job) {
        const auto onProgress = [&](double share) { job.post([=, this] { setBusy(description, share); }); };
        job.post([this, file = loadFile(path, overrides, {.stop = job.stop(), .onProgress = onProgress})] {
            if (!file) {
                giveUp(shown(file.error().message));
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

void Loader::giveUp(const QString& message) {
    Q_EMIT failed(message);
    setIdle();
}

}  // namespace stowage::ui
