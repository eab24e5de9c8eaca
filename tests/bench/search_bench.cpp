#include "core/io/import.h"
#include "tests/bench/bench.h"
#include "tests/reference/generators.h"

#include <QDir>
#include <QProcess>
#include <QTemporaryDir>

namespace stowage::bench {
namespace {

constexpr int seeds = 5;
constexpr double timeLimit = 10;

double percentOverPeak(const Solution& solution) {
    return 100 * (static_cast<double>(solution.total()) / static_cast<double>(solution.problem().live.peak) - 1);
}

Solution search(const std::shared_ptr<const Problem>& problem, const PlanContext& context) {
    return solve(problem, **findPlanner("auto"), context).value();
}

void minimise(benchmark::State& state, const std::function<Document(std::uint64_t seed)>& make) {
    double worst = 0;
    double sum = 0;
    for (std::uint64_t seed = 1; state.KeepRunning(); ++seed) {
        const auto problem = problemOf(make(seed));
        state.SetIterationTime(secondsFor([&] {
            const double over = percentOverPeak(search(problem, {.search = {.seed = seed, .timeLimit = timeLimit}}));
            worst = std::max(worst, over);
            sum += over;
        }));
    }
    state.counters["mean_percent_over"] = sum / seeds;
    state.counters["worst_percent_over"] = worst;
}

// Times another solver that takes MiniMalloc's command line. Returns nothing if it fails or takes too long.
std::optional<double> secondsOfPeer(const QString& peer, const QString& file, Bytes capacity) {
    constexpr int mostMilliseconds = 20'000;
    const QTemporaryDir folder;
    QProcess process;
    bool solved = false;
    const double seconds = secondsFor([&] {
        process.start(peer, {QStringLiteral("--capacity=%1").arg(capacity), QStringLiteral("--input=") + file,
                             QStringLiteral("--output=") + folder.filePath(QStringLiteral("plan.csv"))});
        solved = process.waitForFinished(mostMilliseconds) && process.exitStatus() == QProcess::NormalExit &&
                 process.exitCode() == 0;
    });
    return solved ? std::optional(seconds) : std::nullopt;
}

// Times the search for a plan that fits, as the peer is timed: on one thread, and with the reading of the file. The
// capacity is the number in a name such as "A.1048576.csv", or else the peak.
void fit(benchmark::State& state, const QFileInfo& file, const QString& peer) {
    const auto read = [&] { return readDocumentFile(file.filePath().toStdString()).value().document; };
    Bytes capacity = QFileInfo(file.completeBaseName()).suffix().toLongLong();
    if (capacity == 0) capacity = problemOf(read())->live.peak;
    std::uint64_t seed = 0;
    double slowest = 0;
    const auto readAndFit = [&] {
        Document document = read();
        document.options.capacity[allPools] = capacity;
        ++seed;
        const PlanContext context{.threads = 1, .search = {.seed = seed, .timeLimit = timeLimit, .stopWhenFits = true}};
        state.counters["misses"] += search(problemOf(document), context).total() > capacity ? 1 : 0;
    };
    const double mean = measure(state, [&] { slowest = std::max(slowest, secondsFor(readAndFit)); });
    state.counters["slowest_s"] = slowest;
    if (peer.isEmpty()) return;
    if (!QFileInfo(peer).isExecutable()) {
        state.SkipWithError("the peer is not a program");
        return;
    }
    const auto theirs = secondsOfPeer(peer, file.filePath(), capacity);
    if (!theirs) {
        state.SetLabel("the peer failed, or had no plan after 20 s");
        return;
    }
    state.counters["peer_s"] = *theirs;
    state.counters["times_faster"] = *theirs / mean;
}

}  // namespace

void addSearchBenchmarks(const std::string& folder, const std::string& peer) {
    const auto addMinimise = [](const std::string& name, const std::function<Document(std::uint64_t)>& make) {
        benchmark::RegisterBenchmark(("search/least/" + name).c_str(), minimise, make)
            ->Iterations(seeds)
            ->UseManualTime();
    };
    addMinimise("tiling/200", [](std::uint64_t seed) { return test::tilingProblem(200, seed); });
    addMinimise("tiling/3000", [](std::uint64_t seed) { return test::tilingProblem(3000, seed); });
    addMinimise("inference/20000", [](std::uint64_t seed) { return test::inferenceProblem(20'000, seed); });
    if (folder.empty()) return;
    for (const QFileInfo& file : QDir(QString::fromStdString(folder)).entryInfoList({QStringLiteral("*.csv")})) {
        const std::string name = file.completeBaseName().toStdString();
        addMinimise(name, [file](std::uint64_t /*seed*/) {
            return readDocumentFile(file.filePath().toStdString()).value().document;
        });
        benchmark::RegisterBenchmark(("search/fit/" + name).c_str(), fit, file, QString::fromStdString(peer))
            ->Iterations(seeds);
    }
}

}  // namespace stowage::bench
