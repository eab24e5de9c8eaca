#include "core/plan/search/portfolio.h"

#include "core/plan/search/restarting_search.h"
#include "core/plan/search/thread_pool.h"

#include <atomic>

namespace stowage::search {
namespace {

// A worker that reaches the goal cuts the later ones short, so the likeliest come first.
constexpr std::array fitStrategies{makeCoarsening,   makeTargetSearch, makeTargetSearch, makeTargetSearch,
                                   makeCriticalCore, makeSqueakyWheel, makeExactRepair,  makeCoarsening};
constexpr std::array smallStrategies{makeCoarsening,   makeSqueakyWheel, makeTargetSearch, makeDescendingSearch,
                                     makeCriticalCore, makeExactRepair,  makeCompaction};
constexpr std::array largeStrategies{makeCriticalCore, makeWindowRepair, makeCoarsening, makeSqueakyWheel,
                                     makeCoarsening,   makeExactRepair,  makePeakFirst,  makeCompaction};
constexpr std::array hugeStrategies{makeWindowRepair, makeSqueakyWheel, makeExactRepair};

bool isHuge(const Packing& packing) {
    constexpr std::size_t mostForManyPasses = 200'000;
    return packing.pieces.size() > mostForManyPasses;
}

std::span<const StrategyFactory> strategiesFor(const Packing& packing, bool onlyFitMatters) {
    if (isHuge(packing)) return hugeStrategies;
    if (!suitsExactSearch(packing)) return largeStrategies;
    if (onlyFitMatters) return fitStrategies;
    return smallStrategies;
}

// One pass over a huge packing takes seconds, and local repair should have as long before that pass is paid for.
Work firstSliceFor(const Packing& packing) {
    return (isHuge(packing) ? 1500 : 300) * std::ssize(packing.pieces);
}

// Sets the value to the candidate if that is lower.
void storeMinimum(std::atomic<std::size_t>& value, std::size_t candidate) {
    std::size_t known = value;
    while (candidate < known) {
        if (value.compare_exchange_weak(known, candidate)) return;
    }
}

constexpr double meritKept = 0.95;  // From one round to the next.
constexpr Work longestSlice = 20'000'000;
constexpr Work leastForThreads = 300'000;

}  // namespace

Portfolio::Portfolio(Packing packing, std::uint64_t seed, bool onlyFitMatters)
    : m_subproblem(std::move(packing)), m_slice(firstSliceFor(m_subproblem.packing)) {
    const auto strategies = strategiesFor(m_subproblem.packing, onlyFitMatters);
    Rng seeds(seed);
    for (const StrategyFactory make : strategies) {
        const WorkerIndex index{.number = static_cast<std::size_t>(std::ranges::count(m_workers, make, &Worker::make)),
                                .count = static_cast<std::size_t>(std::ranges::count(strategies, make))};
        m_workers.push_back({.make = make, .indexInStrategy = index, .rng = Rng(seeds.next())});
    }
}

// No worker is left without work, since one that has gained nothing so far may yet find the optimum or a proof.
void Portfolio::shareOutWork() {
    constexpr double leastWeight = 0.3;
    constexpr double mostAdded = 4;
    constexpr double negligibleMerit = 0.01;
    const double bestMerit = std::ranges::max_element(m_workers, {}, &Worker::merit)->merit;
    for (Worker& worker : m_workers)
        worker.weight = leastWeight + mostAdded * worker.merit / (bestMerit + negligibleMerit);
}

Portfolio::Round Portfolio::advance(Incumbent incumbent, Work workLimit, unsigned threads,
                                    const std::function<bool()>& interrupted) {
    incumbent.bestPriorities = m_bestPriorities;
    std::vector<Round> rounds(m_workers.size());
    // Once a worker's result is conclusive, the later workers cannot change the outcome, and need not finish.
    std::atomic<std::size_t> firstConclusive = m_workers.size();
    const auto slice = static_cast<double>(std::min(m_slice, workLimit / 8 + 1));
    parallelFor(m_workers.size(), m_slice < leastForThreads ? 1 : threads, [&](std::size_t index) {
        Worker& worker = m_workers[index];
        const Work overrun = std::min<Work>(worker.credit, 0);
        worker.credit = overrun + static_cast<Work>(worker.weight * slice);
        if (worker.credit <= 0 || firstConclusive < index) return;
        if (!worker.strategy) worker.strategy = worker.make(m_subproblem, worker.rng, worker.indexInStrategy);
        WorkBudget budget(worker.credit, [&] { return firstConclusive < index || interrupted(); });
        rounds[index] = {worker.strategy->advance(incumbent, budget), budget.spent()};
        if (rounds[index].result.isConclusive(incumbent)) storeMinimum(firstConclusive, index);
    });

    Round total{.result = {.height = incumbent.height}, .work = 1000};
    for (std::size_t index = 0; index < m_workers.size() && index <= firstConclusive; ++index) {
        auto& [result, work, method] = rounds[index];
        m_workers[index].credit -= work;
        total.work += work;
        total.result.bound = std::max(total.result.bound, result.bound);
        if (result.bestPriorities.height < m_bestPriorities.height) m_bestPriorities = result.bestPriorities;
        const Bytes gain = result.offsets ? incumbent.height - result.height : 0;
        m_workers[index].merit = meritKept * m_workers[index].merit +
                                 static_cast<double>(gain) / static_cast<double>(incumbent.height - incumbent.goal);
        if (!result.offsets || result.height >= total.result.height) continue;
        total.result.offsets = std::move(result.offsets);
        total.result.height = result.height;
        total.method = m_workers[index].strategy->name();
    }
    shareOutWork();
    // The slice grows until most workers finish an attempt in each round, which keeps the threads busy.
    if (m_slice < std::max(longestSlice, 1000 * std::ssize(m_subproblem.packing.pieces))) m_slice += m_slice / 4;
    return total;
}

}  // namespace stowage::search
