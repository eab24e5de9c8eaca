#include "ui/document/loader.h"

#include "core/model/nesting.h"
#include "core/order/reorder.h"
#include "core/plan/planner.h"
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

// From here on the order is the document's own, and holds whatever the user edits.
Status settleOrder(Document& document, const std::stop_token& stop) {
    return reorderIfAsked(document, {.stop = stop}).map([&] {
        if (document.options.reorder && hasGraph(document)) document.options.reorder = false;
        document.orderProved = false;
    });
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

    if (import->script) import->document.name = "untitled";
    if (const Trace& trace = *import->document.trace; trace.devices.size() > 1 && !import->isDocument)
        import->document.options.pool = mostTellingDevice(trace);
    auto problem =
        applyOverrides(*import, overrides).and_then([&] { return settleOrder(import->document, stop); }).and_then([&] {
            return buildProblem(std::move(import->document));
        });
    const std::string place = displayPath(path.toStdString());
    if (const auto planner = problem.and_then(chosenPlanner); !planner) return fail(planner.error().within(place));

    LoadedFile file{.path = path,
                    .isDocument = import->isDocument,
                    .problem = std::make_shared<const Problem>(std::move(*problem))};
    file.script = std::move(import->script);
    file.lesson = std::move(import->lesson);
    if (file.lesson && file.lesson->title.empty()) file.lesson->title = file.problem->document.name;
    for (const std::string& warning : import->warnings) file.warnings.append(asSentence(shown(warning)));
    constexpr std::size_t mostContradictions = 3;
    if (!import->contradictions.empty())
        file.warnings.append(asSentence(shown(listed(import->contradictions, "and", mostContradictions))));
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
