#include "core/io/import.h"
#include "tests/bench/bench.h"
#include "tests/reference/generators.h"

#include <QDir>
#include <QProcess>
#include <QTemporaryDir>

#include <fstream>

namespace stowage::bench {
namespace {

constexpr int seeds = 5;
constexpr double timeLimit = 30;

using SeededGenerator = std::function<Document(std::uint64_t seed)>;

// Plans are measured against a packing that is known to exist, or else against the peak.
struct Minimising {
    SeededGenerator make;
    std::optional<Bytes> knownHeight;
    std::optional<double> timeLimit;  // Without one, the search has the default effort.
};

double percentOver(const Solution& solution, Bytes reference) {
    return 100 * std::max(static_cast<double>(solution.total()) / static_cast<double>(reference) - 1, 0.0);
}

Solution search(const std::shared_ptr<const Problem>& problem, const PlanContext& context) {
    return solve(problem, **findPlanner("auto"), context).value();
}

void minimise(benchmark::State& state, const Minimising& job) {
    double worst = 0;
    double sum = 0;
    for (std::uint64_t seed = 1; state.KeepRunning(); ++seed) {
        const auto problem = problemOf(job.make(seed));
        state.SetIterationTime(secondsFor([&] {
            const Solution solution = search(problem, {.search = {.seed = seed, .timeLimit = job.timeLimit}});
            const double over = percentOver(solution, job.knownHeight.value_or(problem->live.peak));
            worst = std::max(worst, over);
            sum += over;
        }));
    }
    state.counters["mean_percent_over"] = sum / static_cast<double>(state.iterations());
    state.counters["worst_percent_over"] = worst;
}

// Times another solver that takes MiniMalloc's command line. Returns nothing if it fails or takes too long.
std::optional<double> secondsOfPeer(const QString& peer, const QString& file, Bytes capacity) {
    constexpr int mostMilliseconds = 10'000;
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

// The capacity is the number in a name such as "A.1048576.csv".
Bytes capacityInNameOf(const QFileInfo& file) {
    return QFileInfo(file.completeBaseName()).suffix().toLongLong();
}

Document readTable(const QString& path) {
    return readDocumentFile(path.toStdString()).value().document;
}

// Times the search for a plan that fits, as the peer is timed: on one thread, and with the reading of the file. Without
// a capacity in the file's name, the capacity is the peak.
void fit(benchmark::State& state, const QFileInfo& file, const QString& peer) {
    const auto read = [&] { return readTable(file.filePath()); };
    Bytes capacity = capacityInNameOf(file);
    if (capacity == 0) capacity = problemOf(read())->live.peak;
    std::uint64_t seed = 0;
    double slowest = 0;
    const auto readAndFit = [&] {
        Document document = read();
        document.options.capacity[allPools] = capacity;
        ++seed;
        const PlanContext context{.threads = 1, .search = {.seed = seed, .stopWhenFits = true}};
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
        state.SetLabel("the peer failed, or had no plan after 10 s");
        return;
    }
    state.counters["peer_s"] = *theirs;
    state.counters["times_faster"] = *theirs / mean;
}

// Does the same on a copy of the file in which each size is up to 2% smaller.
void fitShaved(benchmark::State& state, const QFileInfo& file, const QString& peer) {
    const QTemporaryDir folder;
    const QFileInfo copy(folder.filePath(file.fileName()));
    std::ofstream out(copy.filePath().toStdString());
    out << "id,lower,upper,size\n";
    const Document document = test::shaved(readTable(file.filePath()), 0.02);
    for (const Tensor& tensor : document.tensors)
        out << fmt::format("{},{},{},{}\n", tensor.name, *tensor.first, *tensor.last + 1, *tensor.size);
    out.close();
    fit(state, copy, peer);
}

void addMinimising(const std::string& name, const Minimising& job, int iterations = seeds) {
    benchmark::RegisterBenchmark(("search/least/" + name).c_str(), minimise, job)
        ->Iterations(iterations)
        ->UseManualTime();
}

}  // namespace

void addSearchBenchmarks(const std::string& folder, const std::string& peer) {
    // These seeds differ from those that the tests use.
    const auto generator = [](auto generate, std::size_t count) {
        return [=](std::uint64_t seed) { return generate(count, 1000 + seed); };
    };
    for (const std::size_t count : {200, 3000})
        addMinimising(fmt::format("tiling/{}", count), {generator(test::tilingProblem, count)});
    for (const std::size_t count : {200, 500, 3000})
        addMinimising(fmt::format("worn/{}", count), {generator(test::wornProblem, count), test::tilingHeight},
                      2 * seeds);
    addMinimising("inference/10000", {generator(test::inferenceProblem, 10'000)}, 4 * seeds);
    addMinimising("inference/1M", {generator(test::inferenceProblem, 1'000'000)}, 3);
    addMinimising("training/1M", {generator(test::trainingProblem, 1'000'000)}, 1);
    if (folder.empty()) return;
    for (const QFileInfo& file : QDir(QString::fromStdString(folder)).entryInfoList({QStringLiteral("*.csv")})) {
        const std::string name = file.completeBaseName().toStdString();
        const auto read = [file](std::uint64_t /*seed*/) { return readTable(file.filePath()); };
        addMinimising(name, {.make = read, .timeLimit = timeLimit});
        const QString program = QString::fromStdString(peer);
        benchmark::RegisterBenchmark(("search/fit/" + name).c_str(), fit, file, program)->Iterations(seeds);
        if (capacityInNameOf(file) > 0)
            benchmark::RegisterBenchmark(("search/shaved/" + name).c_str(), fitShaved, file, program)
                ->Iterations(seeds);
    }
}

}  // namespace stowage::bench
