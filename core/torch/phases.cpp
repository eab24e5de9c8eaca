#include "core/torch/phases.h"

#include "core/torch/recorded_run.h"

namespace stowage {
namespace {

struct RunEvent {
    enum class Kind : std::uint8_t { Alloc, Free, Failure, EndOfOptimizerStep };

    Step step = 0;
    Kind kind{};
    std::optional<StackId> stack;
};

std::vector<Lifetime> annotatedOptimizerSteps(const Trace& trace) {
    std::vector<Lifetime> ranges;
    for (const auto& [name, steps] : trace.annotations) {
        if (name.starts_with("Optimizer.step") && (ranges.empty() || steps.first > ranges.back().last))
            ranges.push_back(steps);
    }
    return ranges;
}

// Some snapshots repeat the stack of a block's allocation for its free, which says nothing about the free.
bool hasOwnFreeStack(const Tensor& block) {
    return block.details->freeStack && block.details->freeStack != block.details->stack;
}

std::vector<RunEvent> eventsOf(const Document& document, std::span<const Lifetime> optimizerSteps) {
    const RecordedRun run(document);
    const bool recordsFrees = document.tensors.any(hasOwnFreeStack);
    std::vector<RunEvent> events;
    for (const TensorId id : document.tensors.ids()) {
        const TensorDetails& details = *run[id].details;
        const Lifetime steps = run.stepsOf(id);
        if (steps.first > 0) events.push_back({steps.first, RunEvent::Kind::Alloc, details.stack});
        if (recordsFrees && run.isFreed(id) && !details.freeMissing && !run[id].freeRequested &&
            (!details.freeStack || hasOwnFreeStack(run[id])))
            events.push_back({steps.last + 1, RunEvent::Kind::Free, details.freeStack});
    }
    for (const TracedDevice& device : run.trace().devices) {
        for (const OutOfMemory& failure : device.failures)
            events.push_back({failure.step, RunEvent::Kind::Failure, failure.stack});
    }
    for (const Lifetime steps : optimizerSteps) events.push_back({steps.last, RunEvent::Kind::EndOfOptimizerStep});
    std::ranges::sort(events, {}, [](const RunEvent& event) { return std::pair(event.step, event.kind); });
    return events;
}

class PhaseFinder {
public:
    PhaseFinder(const Trace& trace, const StackRoles& roles)
        : m_roles(roles), m_optimizerSteps(annotatedOptimizerSteps(trace)) {}

    std::vector<PhaseSpan> find(const Document& document) {
        for (const RunEvent& event : eventsOf(document, m_optimizerSteps)) {
            const StackRole role = roleOf(event);
            if (event.kind == RunEvent::Kind::EndOfOptimizerStep) {
                continuePhase(Phase::Optimizer, event.step);
                endPhase();
            } else if (role == StackRole::Backward) {
                continueBackward(event.step);
            } else if (role == StackRole::OptimizerStep) {
                continuePhase(Phase::Optimizer, event.step);
            } else if (role == StackRole::Forward) {
                continueForward(event);
            } else {
                noteOther(event, role);
            }
            if (event.kind == RunEvent::Kind::Failure) endPhase();
        }
        return std::move(m_phases);
    }

private:
    StackRole roleOf(const RunEvent& event) const {
        const StackRole role = m_roles[event.stack].role;
        if (role >= StackRole::OptimizerStep) return role;
        const auto around = std::ranges::lower_bound(m_optimizerSteps, event.step, {}, &Lifetime::last);
        const bool isAnnotated = around != m_optimizerSteps.end() && around->contains(event.step);
        // On a GPU the backward pass has a thread of its own, whose stacks have no Python frames.
        const bool isOnOtherThread = !event.stack && m_roles.showsForwardCalls() && !m_roles.hasNativeFrames();
        if (isOnOtherThread && (isIn(Phase::Backward) || (isIn(Phase::Forward) && event.kind != RunEvent::Kind::Free)))
            return StackRole::Backward;
        return isAnnotated ? StackRole::OptimizerStep : role;
    }

    bool isIn(Phase phase) const { return m_isOpen && m_phases.back().phase == phase; }

    void endPhase() {
        m_isOpen = false;
        m_firstLooseAlloc.reset();
    }

    void continuePhase(Phase phase, Step step) {
        if (isIn(phase)) {
            m_phases.back().steps.last = step;
        } else if (m_phases.empty() || step > m_phases.back().steps.last) {
            endPhase();
            m_phases.push_back({phase, {step, step}});
            m_isOpen = true;
        }
    }

    // The loss is computed outside any module, so the forward pass lasts until the backward pass begins.
    void continueBackward(Step step) {
        if (m_firstLooseAlloc && !m_roles.showsForwardCalls()) continuePhase(Phase::Forward, *m_firstLooseAlloc);
        if (isIn(Phase::Forward)) m_phases.back().steps.last = std::max(step - 1, m_phases.back().steps.last);
        continuePhase(Phase::Backward, step);
    }

    // Forward passes can follow each other directly. A new one begins where the model's first call comes again.
    void continueForward(const RunEvent& event) {
        if (event.kind == RunEvent::Kind::Free && !isIn(Phase::Forward)) return;
        if (event.kind == RunEvent::Kind::Alloc) {
            if (std::exchange(m_hasLeftModel, false) && event.stack == m_firstForwardStack) endPhase();
            if (!isIn(Phase::Forward)) m_firstForwardStack = event.stack;
        }
        continuePhase(Phase::Forward, event.step);
    }

    void noteOther(const RunEvent& event, StackRole role) {
        m_hasLeftModel = true;
        const bool allocates = event.kind == RunEvent::Kind::Alloc && event.stack;
        if (isIn(Phase::Forward)) {
            if (event.kind == RunEvent::Kind::Failure) continuePhase(Phase::Forward, event.step);
            return;
        }
        if (m_isOpen && (allocates || role == StackRole::ZeroingGradients)) endPhase();
        if (allocates && !m_firstLooseAlloc) m_firstLooseAlloc = event.step;
    }

    const StackRoles& m_roles;
    std::vector<Lifetime> m_optimizerSteps;
    std::vector<PhaseSpan> m_phases;
    bool m_isOpen = false;                  // The last phase may still grow.
    std::optional<Step> m_firstLooseAlloc;  // The first allocation since the last phase ended.
    std::optional<StackId> m_firstForwardStack;
    bool m_hasLeftModel = false;
};

}  // namespace

std::vector<PhaseSpan> findPhases(const Document& document, const StackRoles& roles) {
    return PhaseFinder(*document.trace, roles).find(document);
}

std::vector<Step> optimizerStepEnds(const Trace& trace) {
    std::set<Step> ends;
    for (const Lifetime steps : annotatedOptimizerSteps(trace)) ends.insert(steps.last);
    for (const auto& [phase, steps] : trace.phases) {
        if (phase == Phase::Optimizer) ends.insert(steps.last);
    }
    return {ends.begin(), ends.end()};
}

}  // namespace stowage
