#include "core/explain/explanation.h"

#include <unordered_map>

namespace stowage {

Explanation explain(const Solution& solution, Step step) {
    const Problem& problem = solution.problem();
    Explanation explanation{.step = step, .live = presencesAt(problem, step)};
    for (const Presence& presence : explanation.live) {
        const Block& block = problem.blocks[presence.block];
        explanation.data += problem.items[block.owner].size;
        explanation.padding += block.size - problem.items[block.owner].size;
    }
    explanation.holes = std::max<Bytes>(solution.total() - explanation.liveBytes(), 0);

    for (const DeviceFailure& failure : failuresOf(problem)) {
        if (failure.request->step == step) explanation.failure = failure;
    }
    explanation.allocator =
        allocatorStateAt(problem, step, explanation.failure ? explanation.failure->device : nullptr);
    explanation.blame = explanation.failure ? blameFor(problem, *explanation.failure) : blameForReserve(problem);
    return explanation;
}

Overview overviewOf(const Problem& problem) {
    constexpr std::size_t mostPeaks = 4;
    Overview overview{separatePeaks(problem.live, plannedSteps(problem), mostPeaks),
                      pileUpsOf(problem, iterationsOf(problem.document))};
    overview.nextPeaks.erase(overview.nextPeaks.begin());
    return overview;
}

std::string describeNextPeaks(const Problem& problem, const Overview& overview) {
    if (overview.nextPeaks.empty()) return "No other peak stands on its own.";
    const Peak& next = overview.nextPeaks.front();
    const Bytes gain = problem.live.peak - next.live;
    return fmt::format("Next peak: step {}, {}. Fixing the highest alone {}.", groupDigits(next.step),
                       formatBytes(next.live), gain == 0 ? "saves nothing" : "saves at most " + formatBytes(gain));
}

std::vector<Share> sharesOf(const Problem& problem, std::span<const Presence> presences, GroupBy by) {
    std::vector<Share> shares;
    std::unordered_map<std::string_view, std::size_t> positions;
    for (const Presence& presence : presences) {
        const std::string_view category = categoryOf(problem, presence.item, by);
        const std::size_t position =
            by == GroupBy::Tensor ? shares.size() : positions.try_emplace(category, shares.size()).first->second;
        if (position == shares.size())
            shares.push_back({by == GroupBy::Tensor ? nameOf(problem, presence.item)
                                                    : std::string(category.empty() ? "other" : category)});
        shares[position].size += problem.blocks[presence.block].size;
        shares[position].members.push_back(presence);
    }
    std::ranges::stable_sort(shares, std::greater{}, &Share::size);
    return shares;
}

std::string describe(const Problem& problem, const Share& share) {
    if (share.members.size() == 1) return describe(problem, share.members.front());
    const Bytes largest = problem.blocks[share.members.front().block].size;
    const bool alike = problem.blocks[share.members.back().block].size == largest;
    return fmt::format("{} of {}{}",
                       counted(share.members.size(), problem.document.trace->empty() ? "tensor" : "block"),
                       alike ? "" : "up to ", formatBytes(largest));
}

}  // namespace stowage
