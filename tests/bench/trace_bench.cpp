#include "core/explain/explanation.h"
#include "core/io/import.h"
#include "tests/bench/bench.h"
#include "tests/reference/snapshots.h"
#include "ui/canvas/axes_painter.h"
#include "ui/canvas/camera.h"
#include "ui/canvas/plan_painter.h"

#include <QImage>
#include <QPainter>
#include <QProcess>
#include <QTemporaryDir>

#include <filesystem>
#include <fstream>

namespace stowage::bench {
namespace {

using namespace ui;

const std::string& snapshotOf(std::int64_t allocations) {
    static const QTemporaryDir folder;
    static std::map<std::int64_t, std::string> paths;
    const auto [entry, isNew] =
        paths.try_emplace(allocations, folder.filePath(QString::number(allocations)).toStdString());
    if (isNew) {
        std::ofstream out(entry->second, std::ios::binary);
        test::writeSnapshot(out, {.allocations = static_cast<std::size_t>(allocations)});
    }
    return entry->second;
}

struct Cost {
    double seconds = 0;
    double mebibytes = 0;
};

// Returns nothing if the program fails. GNU time measures the memory, because Linux would report a direct child of this
// process to be at least as large as this process has ever been.
std::optional<Cost> costOf(const std::vector<std::string>& command) {
    QStringList arguments{QStringLiteral("--format=%M")};
    for (const std::string& word : command) arguments.append(QString::fromStdString(word));
    QProcess process;
    process.setStandardOutputFile(QProcess::nullDevice());
    bool finished = false;
    const double seconds = secondsFor([&] {
        process.start(QStringLiteral("time"), arguments);
        finished = process.waitForFinished(-1);
    });
    if (!finished || process.exitCode() != 0) return std::nullopt;
    const QByteArray kibibytes = process.readAllStandardError().trimmed().split('\n').last();
    return Cost{seconds, kibibytes.toDouble() / 1024};
}

// Ours is the whole of `stowage plan`. Python only loads, and is spared the time to let go of what it has loaded.
void compareWithPython(benchmark::State& state, const std::string& path) {
    std::optional<Cost> ours;
    measure(state, [&] { ours = costOf({PROGRAM_DIR "/stowage", "plan", path}); });
    const auto python = costOf(
        {"python3", "-c", "import os, pickle, sys; kept = pickle.load(open(sys.argv[1], 'rb')); os._exit(0)", path});
    if (!ours || !python) {
        state.SkipWithError("stowage, python3 or time failed");
        return;
    }
    state.counters["file_MB"] = static_cast<double>(std::filesystem::file_size(path)) / 1e6;
    state.counters["MiB"] = ours->mebibytes;
    state.counters["python_s"] = python->seconds;
    state.counters["python_MiB"] = python->mebibytes;
    state.counters["times_faster"] = python->seconds / ours->seconds;
}

void openSnapshot(benchmark::State& state) {
    compareWithPython(state, snapshotOf(state.range(0)));
}

// Python's own pickler writes this one. Its stacks have few frames in common, and each free waits for another stream.
void openPythonsSnapshot(benchmark::State& state) {
    constexpr const char* script = R"(
import pickle, random, sys
random.seed(1)
frames = [{"name": f"function_{i}", "filename": f"model/layer_{i % 97}.py", "line": i} for i in range(3000)]
stacks = list(enumerate(random.sample(frames, 60) for _ in range(500)))
events = []
for _ in range(int(sys.argv[2]) // len(stacks)):
    for action, order in ("alloc", 1), ("free_requested", -1), ("free_completed", -1):
        for i, stack in stacks[::order]:
            events.append({"action": action, "addr": 2**40 + i * 2**20, "size": 2**20 - 512 * i, "stream": 0,
                           "time_us": len(events), "frames": list(stack)})
segment = {"address": 2**40, "total_size": 2**20 * len(stacks), "blocks": []}
with open(sys.argv[1], "wb") as file:
    pickle.dump({"segments": [segment], "device_traces": [events]}, file)
)";
    const QTemporaryDir folder;
    const std::string path = folder.filePath(QStringLiteral("snapshot")).toStdString();
    costOf({"python3", "-c", script, path, std::to_string(state.range(0))});
    compareWithPython(state, path);
}

void panSnapshot(benchmark::State& state) {
    static const Scene scene(
        std::make_shared<const Solution>(solve(readDocumentFile(snapshotOf(1'000'000)).value().document).value()),
        ColourBy::Source);
    const Theme theme = loadTheme(QStringLiteral("light"));
    QImage image(1600, 900, QImage::Format_RGB32);
    Camera camera;
    camera.setWorld(worldOf(std::array{&scene}));
    camera.zoom(static_cast<double>(state.range(0)), 1, camera.world().steps / 2, 0);
    measure(state, [&] {
        camera.pan(0.01, 0);
        image.fill(theme.card);
        QPainter painter(&image);
        paintPlan(painter, scene, camera.viewportIn(plotWithin(image.rect(), theme, false)), theme);
    });
    state.counters["explain_ms"] = 1e3 * secondsFor([] { explain(scene.solution(), scene.problem().live.peakStep); });
}

}  // namespace

void addTraceBenchmarks() {
    benchmark::RegisterBenchmark("snapshot/open", openSnapshot)
        ->Arg(100'000)
        ->Arg(1'000'000)
        ->Iterations(1)
        ->UseRealTime();
    benchmark::RegisterBenchmark("snapshot/open_delayed_frees", openPythonsSnapshot)
        ->Arg(200'000)
        ->Iterations(1)
        ->UseRealTime();
    benchmark::RegisterBenchmark("snapshot/pan", panSnapshot)
        ->ArgName("zoom")
        ->RangeMultiplier(10)
        ->Range(1, 10'000)
        ->Iterations(30);
}

}  // namespace stowage::bench
