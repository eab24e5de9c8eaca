#include "core/explain/explanation.h"
#include "core/io/export.h"
#include "core/io/gzip.h"
#include "core/io/json/steps_json.h"
#include "core/io/reader.h"
#include "core/pipeline/pipeline.h"
#include "core/tflite/micro/target.h"

#include <iostream>
#include <sstream>

// Whatever a reader accepts is planned, explained, saved and read again. A refusal is fine anywhere but at the last.
namespace {

using namespace stowage;

struct Reader {
    std::string_view name;
    bool (*takes)(std::string_view);
    bool usesTarget = false;
};

bool isOurs(std::string_view bytes, std::string_view format) {
    return isJson(bytes) && bytes.find(format) != std::string_view::npos;
}

constexpr auto readers = std::to_array<Reader>({
    {"tflite", isTflite},
    {"target", isTflite, true},
    {"array", [](std::string_view bytes) { return !isJson(bytes) && isCSource(bytes); }},
    {"onnx", isOnnx},
    {"executorch", isExecuTorch},
    {"xla", isXlaAssignment},
    {"snapshot", isPickle},
    {"page", isSnapshotPage},
    {"profiler", isProfilerTrace},
    {"document", [](std::string_view bytes) { return isOurs(bytes, R"("stowage")"); }},
    {"plan", [](std::string_view bytes) { return isOurs(bytes, "stowage-plan"); }},
    {"buddy", [](std::string_view bytes) { return isOurs(bytes, "stowage-buddy"); }},
    {"requests", [](std::string_view bytes) { return isOurs(bytes, "stowage-requests"); }},
    {"lesson", [](std::string_view bytes) { return isOurs(bytes, "stowage-lesson"); }},
    {"csv", [](std::string_view bytes) { return !isJson(bytes) && isCsv(bytes); }},
    {"encoding", [](std::string_view bytes) { return isGzip(bytes) || bytes.starts_with("\xFF\xFE"); }},
});

const Reader& readerUnderTest(std::string_view program = {}) {
    static const Reader& reader = *std::ranges::find(readers, program.substr(program.rfind('_') + 1), &Reader::name);
    return reader;
}

[[noreturn]] void report(std::string_view finding) {
    std::cerr << "finding: " << finding << '\n';
    std::abort();
}

void requireReadable(const std::ostringstream& written) {
    if (const auto again = readBytes(written.str(), "written"); !again) report(again.error().message);
}

void exercise(ImportedDocument import, const Options& options) {
    constexpr std::size_t mostPlanned = 2000;
    if (import.document.tensors.size() > mostPlanned) return;
    auto loaded = loadDocument(std::move(import), {.overrides = options, .context = {.search = {.effort = 0.001}}});
    if (!loaded) return;
    Document& document = *loaded;
    const bool recorded = document.tensors.any([](const Tensor& tensor) { return tensor.recordedOffset.has_value(); });
    if (document.options.planner != "ccv" || document.ops.size() > 40)
        document.options.planner = recorded ? "recorded" : "tflm";
    const auto solution = solve(document);
    if (!solution) {
        if (solution.error().message.find("a bug in Stowage") != std::string::npos) report(solution.error().message);
        return;
    }
    explain(*solution, plannedSteps(solution->problem()).last);
    overviewOf(solution->problem());
    std::ostringstream saved;
    writeDocumentJson(document, saved);
    requireReadable(saved);
    std::ostringstream plan;
    writePlanJson(*solution, plan);
    requireReadable(plan);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer prescribes these.
extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** argv) {
    readerUnderTest(**argv);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    if (!readerUnderTest().takes(bytes)) return -1;
    auto import = readBytes(bytes, "input");
    if (!import) return 0;
    if (auto* script = std::get_if<ImportedScript>(&*import)) {
        const std::vector<RunPtr> runs = runSideBySide(std::move(script->script));
        std::ostringstream steps;
        writeStepsJson(runs, steps);
        for (const RunPtr& run : runs) {
            for (HeapState state = run->stateAt(0); state.position < run->moments().size();) {
                state = run->stateAt(state.position + 1, state);
                steps << run->describeStep(state).sentence << run->freeIndexOf(state).title;
            }
        }
    } else if (auto* document = std::get_if<ImportedDocument>(&*import)) {
        Options options;
        if (readerUnderTest().usesTarget) options.target = micro::targets()[size % micro::targets().size()].id;
        exercise(std::move(*document), options);
    }
    return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
