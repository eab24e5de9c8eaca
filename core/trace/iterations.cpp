#include "core/trace/iterations.h"

#include "core/model/document_kind.h"
#include "core/torch/frames.h"

#include <fmt/format.h>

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

// An optimizer repeats its calls for each parameter, within one iteration.
bool isInOptimizer(const Trace& trace, StackId stack) {
    return std::ranges::any_of(trace.stacks[stack],
                               [&](FrameId frame) { return isInPath(trace.frames[frame], "torch/optim/"); });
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
    for (const StackId stack : allocationSteps.ids()) {
        std::vector<Step>& steps = allocationSteps[stack];
        std::ranges::sort(steps);
        if (isPeriodic(steps, std::min(lastStep, longestRun)) && !isInOptimizer(*document.trace, stack) &&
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

bool isGuessed(const Annotation& iteration) {
    return iteration.name.starts_with("repeat ");
}

}  // namespace stowage
