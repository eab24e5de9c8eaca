#include "core/trace/iterations.h"

#include "core/lower/grouping.h"

#include <unordered_map>

namespace stowage {
namespace {

std::vector<Annotation> annotatedWith(const Trace& trace, std::string_view prefix) {
    std::vector<Annotation> found;
    for (const Annotation& annotation : trace.annotations) {
        const bool follows = found.empty() || annotation.steps.first > found.back().steps.last;
        if (follows && annotation.name.starts_with(prefix)) found.push_back(annotation);
    }
    return found;
}

// If a program has several optimizers, the steps of the first one delimit the iterations.
std::vector<Annotation> betweenOptimizerSteps(const Trace& trace) {
    const std::vector<Annotation> updates = annotatedWith(trace, "Optimizer.step");
    std::vector<Annotation> iterations;
    for (const auto& [name, steps] : updates) {
        if (name != updates.front().name) continue;
        const Step first = iterations.empty() ? 0 : iterations.back().steps.last + 1;
        iterations.push_back({fmt::format("iteration {}", iterations.size() + 1), {first, steps.last}});
    }
    return iterations;
}

// Returns whether the steps are evenly spaced over most of the run. Layers repeat too, but only in a part of it.
bool isPeriodic(std::span<const Step> allocationSteps, Step lastStep) {
    if (allocationSteps.size() < 3 || 5 * (allocationSteps.back() - allocationSteps.front()) < 3 * lastStep)
        return false;
    const Step period = (allocationSteps.back() - allocationSteps.front()) / (std::ssize(allocationSteps) - 1);
    const auto isIrregular = [period](Step earlier, Step later) {
        return std::abs(later - earlier - period) > period / 4;
    };
    return std::ranges::adjacent_find(allocationSteps, isIrregular) == allocationSteps.end();
}

// Among the call stacks that allocate periodically, the one with the fewest repeats runs once in each iteration.
std::vector<Annotation> betweenRepeats(const Document& document) {
    constexpr Step longestRun = Step{1} << 40;
    IdVector<StackId, std::vector<Step>> allocationSteps(document.trace->stacks.size());
    Step lastStep = 0;
    for (const Tensor& tensor : document.tensors) {
        lastStep = std::max(lastStep, tensor.last.value_or(0));
        if (tensor.details->stack && tensor.first > 0 && tensor.first < longestRun)
            allocationSteps[*tensor.details->stack].push_back(*tensor.first);
    }
    const std::vector<Step>* best = nullptr;
    for (std::vector<Step>& steps : allocationSteps) {
        std::ranges::sort(steps);
        if (isPeriodic(steps, std::min(lastStep, longestRun)) &&
            (!best || std::pair(steps.size(), steps.front()) < std::pair(best->size(), best->front())))
            best = &steps;
    }
    std::vector<Annotation> iterations;
    for (std::size_t next = 1; best && next < best->size(); ++next) {
        if ((*best)[next] > (*best)[next - 1])
            iterations.push_back({fmt::format("repeat {} of a call", next), {(*best)[next - 1], (*best)[next] - 1}});
    }
    return iterations;
}

}  // namespace

std::vector<Annotation> iterationsOf(const Document& document) {
    if (!capabilitiesOf(document).hasTrace) return {};
    if (auto steps = annotatedWith(*document.trace, "ProfilerStep#"); !steps.empty()) return steps;
    if (auto steps = betweenOptimizerSteps(*document.trace); steps.size() > 1) return steps;
    return betweenRepeats(document);
}

std::vector<Leak> findLeaks(const Problem& problem, std::span<const Annotation> iterations) {
    std::vector<Step> ends;
    for (const Annotation& iteration : iterations) {
        if (plannedSteps(problem).contains(iteration.steps.last)) ends.push_back(iteration.steps.last);
    }
    if (ends.size() < 2) return {};

    // For each source, how its live bytes change from one end to the next.
    std::unordered_map<std::string_view, std::map<std::size_t, Bytes>> changes;
    for (const Block& block : problem.blocks) {
        const std::size_t from = std::ranges::lower_bound(ends, block.life.first) - ends.begin();
        const std::size_t to = std::ranges::upper_bound(ends, block.life.last) - ends.begin();
        if (from == to) continue;
        auto& change = changes[groupOf(problem, block.owner, GroupBy::Source)];
        if (from > 0) change[from] += block.size;
        if (to < ends.size()) change[to] -= block.size;
    }
    std::vector<Leak> leaks;
    for (const auto& [source, change] : changes) {
        const auto grows = [](const auto& entry) { return entry.second > 0; };
        if (change.size() + 1 < ends.size() || !std::ranges::all_of(change, grows)) continue;
        leaks.push_back(
            {.source = std::string(source.empty() ? "unknown source" : source), .iterations = change.size()});
        for (const auto& entry : change) leaks.back().growth += entry.second;
    }
    std::ranges::sort(leaks, {},
                      [](const Leak& each) { return std::pair(-each.growth, std::string_view(each.source)); });
    return leaks;
}

std::string describe(const Leak& leak) {
    return fmt::format("{} piles up: {} more after {}", leak.source, formatBytes(leak.growth),
                       counted(leak.iterations, "further iteration"));
}

}  // namespace stowage
