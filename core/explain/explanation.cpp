#include "core/explain/explanation.h"

#include "core/explain/training_advice.h"

#include <unordered_map>

namespace stowage {

Explanation explain(const Solution& solution, Step step) {
    const Problem& problem = solution.problem();
    Explanation explanation{.step = step, .live = explainLiveBlocks(problem, step)};
    for (const LiveBlock& live : explanation.live) {
        const Block& block = problem.blocks[live.block];
        explanation.data += problem.items[block.owner].size;
        explanation.padding += block.size - problem.items[block.owner].size;
    }
    explanation.holes = std::max<Bytes>(solution.total() - explanation.liveBytes(), 0);

    for (const DeviceFailure& failure : failuresOf(problem)) {
        if (failure.request->step == step) explanation.failure = failure;
    }
    explanation.allocator =
        allocatorStateAt(problem, step, explanation.failure ? explanation.failure->device : nullptr);
    explanation.diagnosis =
        explanation.failure ? diagnoseFailure(problem, *explanation.failure) : diagnoseReserved(problem);
    return explanation;
}

Overview overviewOf(const Problem& problem) {
    constexpr std::size_t mostPeaks = 4;
    Overview overview{separatePeaks(problem.live, plannedSteps(problem), mostPeaks),
                      findLeaks(problem, iterationsOf(problem.document))};
    overview.nextPeaks.erase(overview.nextPeaks.begin());
    overview.iterationsLeft = iterationsLeft(problem, overview.leaks);
    overview.uncategorised = describeUncategorised(problem);
    return overview;
}

std::string describeIterationsLeft(const Overview& overview) {
    if (!overview.iterationsLeft) return {};
    return fmt::format("At that rate the live blocks reach the capacity after about {}.",
                       counted(*overview.iterationsLeft, "more iteration"));
}

std::string describeNextPeaks(const Problem& problem, const Overview& overview) {
    if (overview.nextPeaks.empty()) return "No other peak stands on its own.";
    const Peak& next = overview.nextPeaks.front();
    const Bytes gain = problem.live.peak - next.live;
    return fmt::format("Next peak: step {}, {}. Fixing the highest alone {}.", groupDigits(next.step),
                       formatBytes(next.live), gain == 0 ? "gains nothing" : "gains at most " + formatBytes(gain));
}

std::vector<LiveGroup> groupLiveBlocks(const Problem& problem, std::span<const LiveBlock> liveBlocks, GroupBy by) {
    std::vector<LiveGroup> groups;
    std::unordered_map<std::string_view, std::size_t> positions;
    for (const LiveBlock& live : liveBlocks) {
        const std::string_view name = groupOf(problem, live.item, by);
        const std::size_t position =
            by == GroupBy::Tensor ? groups.size() : positions.try_emplace(name, groups.size()).first->second;
        if (by == GroupBy::Tensor) groups.push_back({nameOf(problem, live.item)});
        if (position == groups.size()) groups.push_back({std::string(name.empty() ? "other" : name)});
        groups[position].size += problem.blocks[live.block].size;
        groups[position].members.push_back(live);
    }
    std::ranges::stable_sort(groups, std::greater{}, &LiveGroup::size);
    return groups;
}

std::string describe(const Problem& problem, const LiveGroup& group) {
    if (group.members.size() == 1) return describe(problem, group.members.front());
    const Bytes largest = problem.blocks[group.members.front().block].size;
    const bool alike = problem.blocks[group.members.back().block].size == largest;
    return fmt::format("{} of {}{}", counted(group.members.size(), wordingFor(problem.capabilities.kind()).item),
                       alike ? "" : "up to ", formatBytes(largest));
}

}  // namespace stowage
