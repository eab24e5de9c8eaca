#include "core/trace/leaks.h"

#include "core/lower/grouping.h"
#include "core/trace/allocator_state.h"
#include "core/trace/iterations.h"
#include "core/verify/verdict.h"

#include <ranges>

namespace stowage {
namespace {

// How much more of one source line is live at the end of an iteration than at its start.
struct NetChange {
    std::int64_t blocks = 0;
    Bytes bytes = 0;
};

// The keys number the iterations from 1. An iteration without a change may be absent.
using ChangesByIteration = std::map<std::size_t, NetChange>;

// The net number of new blocks of one size that each source line leaves behind in one iteration.
using NewBlocks = std::map<std::string_view, std::int64_t>;

// Returns the step before the first planned iteration, and then the last step of each.
std::vector<Step> boundariesOf(const Problem& problem, std::span<const Annotation> iterations) {
    const Lifetime planned = plannedSteps(problem);
    std::vector<Step> boundaries;
    for (const Annotation& iteration : iterations) {
        if (!planned.contains(iteration.steps.last)) continue;
        if (boundaries.empty()) boundaries.push_back(std::max(iteration.steps.first - 1, planned.first));
        boundaries.push_back(iteration.steps.last);
    }
    return boundaries;
}

// A new block that takes the place of another line's block of its size, as an optimizer's state may, is no growth.
void cancelReplacements(NewBlocks& counts) {
    std::int64_t replaced = 0;
    std::vector<std::int64_t*> gains;
    for (auto& [source, count] : counts) {
        if (count < 0) replaced -= count;
        if (count > 0) gains.push_back(&count);
    }
    std::ranges::stable_sort(gains, std::greater{}, [](const std::int64_t* gain) { return *gain; });
    for (std::int64_t* gain : gains) {
        const std::int64_t cancelled = std::min(*gain, replaced);
        *gain -= cancelled;
        replaced -= cancelled;
    }
}

std::map<std::string_view, ChangesByIteration> changesBySource(const Problem& problem,
                                                               std::span<const Step> boundaries) {
    std::map<std::tuple<std::size_t, PoolId, Bytes>, NewBlocks> newBlocks;  // By iteration, pool and size.
    for (const Block& block : problem.blocks) {
        const std::size_t born = std::ranges::lower_bound(boundaries, block.life.first) - boundaries.begin();
        const std::size_t freed = std::ranges::upper_bound(boundaries, block.life.last) - boundaries.begin();
        const Tensor* tensor = tensorOf(problem, block.owner);
        if (born == freed || (tensor && tensor->details->freeMissing)) continue;
        const std::string_view source = groupOf(problem, block.owner, GroupBy::Source);
        if (born > 0) ++newBlocks[{born, block.pool, block.size}][source];
        if (freed < boundaries.size()) --newBlocks[{freed, block.pool, block.size}][source];
    }
    std::map<std::string_view, ChangesByIteration> changes;
    for (auto& [key, counts] : newBlocks) {
        const auto [iteration, pool, size] = key;
        cancelReplacements(counts);
        for (const auto& [source, count] : counts) {
            changes[source][iteration].blocks += count;
            changes[source][iteration].bytes += count * size;
        }
    }
    return changes;
}

// Returns the iterations after which a line has more blocks than ever before, and never has fewer again.
std::vector<std::size_t> lastingRises(const ChangesByIteration& changes) {
    std::vector<std::pair<std::size_t, std::int64_t>> records;  // Each has an iteration and the record that it beat.
    std::int64_t blocks = 0;
    std::int64_t most = 0;
    for (const auto& [iteration, change] : changes) {
        blocks += change.blocks;
        while (!records.empty() && blocks <= records.back().second) records.pop_back();
        if (blocks > most) records.emplace_back(iteration, std::exchange(most, blocks));
    }
    const auto iterations = std::views::keys(records);
    return {iterations.begin(), iterations.end()};
}

// Warming up adds blocks once or twice, and a bounded cache stops adding them.
bool keepsAddingBlocks(const ChangesByIteration& changes, std::size_t iterations) {
    const std::vector<std::size_t> rises = lastingRises(changes);
    if (rises.size() < 2) return false;
    if (rises.size() == 2) return iterations <= 3 && rises.front() + 1 == iterations;
    std::size_t longestGap = 0;
    for (std::size_t next = 1; next < rises.size(); ++next)
        longestGap = std::max(longestGap, rises[next] - rises[next - 1]);
    const std::size_t quiet = iterations - rises.back();
    // The last iteration may be cut short, which explains a missing rise unless the line was active in it.
    const bool isIdleSince = changes.rbegin()->first == rises.back();
    return quiet < longestGap || (quiet == longestGap && isIdleSince);
}

// A tensor that is extended with torch.cat stays one block, which is larger each time.
bool growsInEveryIteration(const ChangesByIteration& changes, std::size_t iterations) {
    constexpr std::size_t leastIterations = 4;
    const auto grows = [](const auto& entry) { return entry.first > 1 && entry.second.bytes > 0; };
    return iterations >= leastIterations && std::cmp_equal(std::ranges::count_if(changes, grows), iterations - 1);
}

// Returns the bytes that each source line holds when the run first fails or, if it never does, when it ends.
std::map<std::string_view, Bytes> heldInTheEnd(const Problem& problem) {
    const std::vector<DeviceFailure> failures = failuresOf(problem);
    const Step end = failures.empty() ? plannedSteps(problem).last : failures.front().request->step;
    std::map<std::string_view, Bytes> held;
    for (const Block& block : problem.blocks) {
        if (block.life.last >= end) held[groupOf(problem, block.owner, GroupBy::Source)] += block.size;
    }
    return held;
}

}  // namespace

std::vector<Leak> findLeaks(const Problem& problem, std::span<const Annotation> iterations) {
    const std::vector<Step> boundaries = boundariesOf(problem, iterations);
    if (boundaries.size() < 3) return {};
    const std::size_t count = boundaries.size() - 1;

    std::vector<Leak> leaks;
    std::map<std::string_view, Bytes> held = heldInTheEnd(problem);
    for (const auto& [source, changes] : changesBySource(problem, boundaries)) {
        if (!keepsAddingBlocks(changes, count) && !growsInEveryIteration(changes, count)) continue;
        Leak leak{.source = std::string(source.empty() ? "unknown source" : source), .iterations = count - 1};
        for (const auto& [iteration, change] : changes) leak.growth += iteration > 1 ? change.bytes : 0;
        // The layers of a forward pass also repeat and leave blocks behind, but the backward pass frees those.
        const bool isFreedLater = isGuessed(iterations.front()) && held[source] < leak.growth;
        if (leak.growth > 0 && !isFreedLater) leaks.push_back(std::move(leak));
    }
    std::ranges::stable_sort(leaks, std::greater{}, &Leak::growth);
    return leaks;
}

std::optional<std::int64_t> iterationsLeft(const Problem& problem, std::span<const Leak> leaks) {
    Bytes growth = 0;
    for (const Leak& leak : leaks) growth += leak.growthPerIteration();
    const auto budget = liveBudgetOf(problem);
    if (!budget || growth == 0 || ranOutOfMemory(problem)) return std::nullopt;
    return std::max<Bytes>(budget->spare(), 0) / growth;
}

std::string describe(const Leak& leak) {
    return fmt::format("{} piles up: {} more after {}, or {} in each", leak.source, formatBytes(leak.growth),
                       counted(leak.iterations, "further iteration"), formatBytes(leak.growthPerIteration()));
}

}  // namespace stowage
