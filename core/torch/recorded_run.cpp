#include "core/torch/recorded_run.h"

namespace stowage {

Lifetime stepsOfBlock(const Tensor& block) {
    const Step first = std::clamp<Step>(block.first.value_or(0), 0, maxStep);
    const Step last = block.last.value_or(untilTheEnd);
    return {first, last == untilTheEnd ? maxStep : std::clamp(last, first, maxStep)};
}

RecordedRun::RecordedRun(const Document& document) : m_document(document), m_lastStep(std::ssize(trace().times) - 1) {
    std::vector<std::pair<Step, TensorId>> allocations;
    allocations.reserve(document.tensors.size());
    for (const TensorId block : document.tensors.ids()) {
        const Lifetime steps = stepsOf(block);
        allocations.emplace_back(steps.first, block);
        m_lastStep = std::max(m_lastStep, steps.last == maxStep ? steps.first : steps.last);
    }
    if (!std::ranges::is_sorted(allocations)) std::ranges::sort(allocations);
    m_blocks.reserve(allocations.size());
    for (const auto& allocation : allocations) m_blocks.push_back(allocation.second);

    for (const PhaseSpan& span : trace().phases) m_phases[static_cast<std::size_t>(span.phase)].push_back(&span);
    for (const TracedDevice& device : trace().devices) {
        for (const OutOfMemory& failure : device.failures) m_failures.insert(failure.step);
    }
}

std::span<const TensorId> RecordedRun::allocatedIn(Lifetime steps) const {
    const auto firstStepOf = [this](TensorId block) { return stepsOf(block).first; };
    const auto begin = std::ranges::lower_bound(m_blocks, steps.first, {}, firstStepOf);
    return {begin, std::ranges::upper_bound(begin, m_blocks.end(), steps.last, {}, firstStepOf)};
}

bool RecordedRun::isFreedIn(TensorId block, Phase phase) const {
    const PhaseSpan* span = phaseAt(trace(), stepsOf(block).last + 1);
    return span && span->phase == phase;
}

const PhaseSpan* RecordedRun::next(Phase phase, Step step) const {
    const auto& spans = m_phases[static_cast<std::size_t>(phase)];
    const auto span =
        std::ranges::upper_bound(spans, step, {}, [](const PhaseSpan* each) { return each->steps.first; });
    return span == spans.end() ? nullptr : *span;
}

std::optional<Step> RecordedRun::failureFrom(Step from) const {
    const auto failure = m_failures.lower_bound(from);
    return failure == m_failures.end() ? std::nullopt : std::optional(*failure);
}

}  // namespace stowage
