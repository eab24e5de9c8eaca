#include "core/plan/search/portfolio.h"

#include "core/plan/search/restarting_search.h"
#include "core/plan/search/thread_pool.h"

#include <atomic>

namespace stowage::search {
namespace {

using StrategyList = std::array<StrategyFactory, 8>;

constexpr StrategyList fitStrategies{makeTargetSearch, makeTargetSearch, makeTargetSearch, makeTargetSearch,
                                     makeTargetSearch, makeSqueakyWheel, makeExactRepair,  makeCoarsening};
constexpr StrategyList smallStrategies{makeSqueakyWheel, makeTargetSearch, makeDescendingSearch, makeCoarsening,
                                       makeTargetSearch, makeExactRepair,  makePeakFirst,        makeCompaction};
constexpr StrategyList largeStrategies{makeSqueakyWheel, makePeakFirst,  makeSqueakyWheel, makeCompaction,
                                       makeExactRepair,  makeCoarsening, makePeakFirst,    makeWindowRepair};
constexpr std::array hugeStrategies{makeSqueakyWheel, makeWindowRepair, makeExactRepair};

std::span<const StrategyFactory> strategiesFor(const Packing& packing, bool onlyFitMatters) {
    constexpr std::size_t mostForManyPasses = 200'000;
    if (packing.pieces.size() > mostForManyPasses) return hugeStrategies;
    if (!suitsExactSearch(packing)) return largeStrategies;
    return onlyFitMatters ? fitStrategies : smallStrategies;
}

// Sets the value to the candidate if that is lower.
void storeMinimum(std::atomic<std::size_t>& value, std::size_t candidate) {
    std::size_t known = value;
    while (candidate < known) {
        if (value.compare_exchange_weak(known, candidate)) return;
    }
}

constexpr Work longestSlice = 20'000'000;
constexpr Work leastForThreads = 300'000;

}  // namespace

Portfolio::Portfolio(Packing packing, std::uint64_t seed, bool onlyFitMatters)
    : m_subproblem(std::move(packing)), m_slice(300 * std::ssize(m_subproblem.packing.pieces)) {
    const auto strategies = strategiesFor(m_subproblem.packing, onlyFitMatters);
    Rng seeds(seed);
    for (const StrategyFactory make : strategies) {
        const WorkerIndex index{.number = static_cast<std::size_t>(std::ranges::count(m_workers, make, &Worker::make)),
                                .count = static_cast<std::size_t>(std::ranges::count(strategies, make))};
        m_workers.push_back({.make = make, .indexInStrategy = index, .rng = Rng(seeds.next())});
    }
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
    std::size_t winner = m_workers.size();
    for (std::size_t index = 0; index < m_workers.size() && index <= firstConclusive; ++index) {
        auto& [result, work, method] = rounds[index];
        m_workers[index].credit -= work;
        total.work += work;
        total.result.bound = std::max(total.result.bound, result.bound);
        if (result.bestPriorities.height < m_bestPriorities.height) m_bestPriorities = result.bestPriorities;
        if (!result.offsets || result.height >= total.result.height) continue;
        total.result.offsets = std::move(result.offsets);
        total.result.height = result.height;
        total.method = m_workers[index].strategy->name();
        winner = index;
    }
    for (std::size_t index = 0; index < m_workers.size(); ++index) {
        double& weight = m_workers[index].weight;
        weight = index == winner ? std::min(2 * weight, 3.0) : 1 + (weight - 1) * 0.8;
    }
    // The slice grows until most workers finish an attempt in each round, which keeps the threads busy.
    if (m_slice < std::max(longestSlice, 1000 * std::ssize(m_subproblem.packing.pieces))) m_slice += m_slice / 4;
    return total;
}

}  // namespace stowage::search
