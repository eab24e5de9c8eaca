#include "core/plan/search/portfolio.h"

#include "core/plan/search/crew.h"
#include "core/plan/search/restarts.h"

#include <atomic>

namespace stowage::search {
namespace {

using LineUp = std::array<StrategyMaker, 8>;

constexpr LineUp toFitLineUp{makeAimer, makeAimer,    makeAimer,    makeAimer,
                             makeAimer, makeFeedback, makeRepairer, makeWelder};
constexpr LineUp smallLineUp{makeFeedback, makeAimer,    makeDescender, makeWelder,
                             makeAimer,    makeRepairer, makePeakFirst, makeSettler};
constexpr LineUp largeLineUp{makeFeedback, makePeakFirst, makeFeedback,  makeSettler,
                             makeRepairer, makeWelder,    makePeakFirst, makeZoom};
constexpr std::array hugeLineUp{makeFeedback, makeZoom, makeRepairer};

std::span<const StrategyMaker> lineUpFor(const Packing& packing, bool toFit) {
    constexpr std::size_t mostForManyPasses = 200'000;
    if (packing.pieces.size() > mostForManyPasses) return hugeLineUp;
    if (!suitsExactSearch(packing)) return largeLineUp;
    return toFit ? toFitLineUp : smallLineUp;
}

constexpr Work longestSlice = 20'000'000;
constexpr Work leastForThreads = 300'000;

}  // namespace

Portfolio::Portfolio(Packing packing, std::uint64_t seed, bool toFit)
    : m_terrain(std::move(packing)), m_slice(300 * std::ssize(m_terrain.packing.pieces)) {
    const auto lineUp = lineUpFor(m_terrain.packing, toFit);
    Dice seeds(seed);
    for (const StrategyMaker make : lineUp) {
        const Seat seat{static_cast<std::size_t>(std::ranges::count(m_lanes, make, &Lane::make)),
                        static_cast<std::size_t>(std::ranges::count(lineUp, make))};
        m_lanes.push_back({.make = make, .seat = seat, .dice = Dice(seeds.next())});
    }
}

Portfolio::Round Portfolio::advance(Standing standing, Work most, unsigned threads,
                                    const std::function<bool()>& interrupted) {
    standing.recipe = m_recipe;
    std::vector<Round> rounds(m_lanes.size());
    // Once a lane has settled the matter, the later ones cannot change the result, and need not finish.
    std::atomic<std::size_t> settledBy = m_lanes.size();
    runTasks(m_lanes.size(), m_slice < leastForThreads ? 1 : threads, [&](std::size_t index) {
        Lane& lane = m_lanes[index];
        lane.credit = std::min<Work>(lane.credit, 0) +
                      static_cast<Work>(lane.weight * static_cast<double>(std::min(m_slice, most / 8 + 1)));
        if (lane.credit <= 0 || settledBy < index) return;
        if (!lane.strategy) lane.strategy = lane.make(m_terrain, lane.dice, lane.seat);
        Meter meter(lane.credit, [&] { return settledBy < index || interrupted(); });
        rounds[index] = {lane.strategy->advance(standing, meter), meter.spent()};
        if (!rounds[index].finding.settles(standing)) return;
        for (std::size_t known = settledBy; index < known && !settledBy.compare_exchange_weak(known, index);) {
        }
    });

    Round total{.finding = {.height = standing.height}, .work = 1000};
    std::size_t winner = m_lanes.size();
    for (std::size_t index = 0; index < m_lanes.size() && index <= settledBy; ++index) {
        auto& [finding, work] = rounds[index];
        m_lanes[index].credit -= work;
        total.work += work;
        total.finding.bound = std::max(total.finding.bound, finding.bound);
        if (finding.recipe.height < m_recipe.height) m_recipe = finding.recipe;
        if (!finding.offsets || finding.height >= total.finding.height) continue;
        total.finding.offsets = std::move(finding.offsets);
        total.finding.height = finding.height;
        winner = index;
    }
    for (std::size_t index = 0; index < m_lanes.size(); ++index) {
        double& weight = m_lanes[index].weight;
        weight = index == winner ? std::min(2 * weight, 3.0) : 1 + (weight - 1) * 0.8;
    }
    // Long enough for most lanes to do something in each round, which keeps the threads busy.
    if (m_slice < std::max(longestSlice, 1000 * std::ssize(m_terrain.packing.pieces))) m_slice += m_slice / 4;
    return total;
}

}  // namespace stowage::search
