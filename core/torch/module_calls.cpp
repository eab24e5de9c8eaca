#include "core/torch/module_calls.h"

#include "core/torch/frames.h"

#include <fmt/format.h>

#include <ranges>

namespace stowage {
namespace {

// A module that a call stack passes through.
struct ModuleFrame {
    std::string kind;
    FrameId identity{};             // The profiler's frame for the module, or else the frame that calls it.
    std::optional<FrameId> inside;  // In a snapshot, the line of the module's `forward` that is running.
};

// The class of "nn.Module: Block_3" is "Block".
std::string classOf(const Frame& frame) {
    const std::string name = frame.function.substr(modulePrefix.size());
    return name.substr(0, name.rfind('_'));
}

// The outermost module comes first.
std::vector<ModuleFrame> modulesIn(const Trace& trace, StackId stack) {
    std::vector<ModuleFrame> named;
    std::vector<ModuleFrame> byCaller;
    std::optional<FrameId> caller;
    bool isBeingCalled = false;
    for (const FrameId id : std::views::reverse(trace.stacks[stack])) {
        const Frame& frame = trace.frames[id];
        const FrameOrigin origin = originOf(frame);
        if (frame.function.starts_with(modulePrefix)) named.push_back({classOf(frame), id});
        if (origin <= FrameOrigin::Profiler) continue;
        if (isInPath(frame, "nn/modules/module.py")) {
            isBeingCalled = true;
            continue;
        }
        // PyTorch's own modules take one line, so consecutive calls of them cannot be told apart.
        if (std::exchange(isBeingCalled, false) && caller && origin > FrameOrigin::Torch &&
            frame.function == "forward") {
            const Frame& line = trace.frames[*caller];
            byCaller.push_back({fmt::format("{}:{}", fileNameOf(line), line.line), *caller, id});
        }
        if (frame.function != "__call__") caller = id;
    }
    return named.empty() ? byCaller : named;
}

class CallFinder {
public:
    explicit CallFinder(const RecordedRun& run) : m_run(run), m_modules(run.trace().stacks.size()) {}

    ModuleCalls find() {
        for (const PhaseSpan& pass : m_run.trace().phases) {
            if (pass.phase != Phase::Forward) continue;
            for (const TensorId block : m_run.allocatedIn(pass.steps)) {
                if (const auto stack = m_run[block].details->stack) note(pass, *stack, m_run.stepsOf(block).first);
            }
            endCalls(0, pass, pass.steps.last);
        }
        return std::move(m_calls);
    }

private:
    struct OpenCall {
        const ModuleFrame* module = nullptr;
        Step first = 0;
        StackId firstStack{};
        bool hasLeftFirstLine = false;
    };

    void note(const PhaseSpan& pass, StackId stack, Step step) {
        auto& modules = m_modules[stack];
        if (!modules) modules = modulesIn(m_run.trace(), stack);
        std::size_t depth = 0;
        for (; depth < std::min(m_open.size(), modules->size()); ++depth) {
            OpenCall& call = m_open[depth];
            const ModuleFrame& module = (*modules)[depth];
            // A loop calls all its layers from one line, so a new call shows only in that the same code begins again.
            if (module.identity != call.module->identity || (call.hasLeftFirstLine && stack == call.firstStack)) break;
            call.hasLeftFirstLine = call.hasLeftFirstLine || module.inside != call.module->inside;
        }
        endCalls(depth, pass, step - 1);
        for (const ModuleFrame& module : *modules | std::views::drop(depth)) m_open.push_back({&module, step, stack});
    }

    void endCalls(std::size_t depth, const PhaseSpan& pass, Step last) {
        while (m_open.size() > depth) {
            const OpenCall call = m_open.back();
            m_open.pop_back();
            const auto isOfSameKind = [&](const OpenCall& outer) { return outer.module->kind == call.module->kind; };
            const bool isDelimited = !call.module->inside || call.hasLeftFirstLine;
            if (isDelimited && std::ranges::none_of(m_open, isOfSameKind))
                m_calls[call.module->kind].push_back({&pass, {call.first, last}});
        }
    }

    const RecordedRun& m_run;
    IdVector<StackId, std::optional<std::vector<ModuleFrame>>> m_modules;
    std::vector<OpenCall> m_open;
    ModuleCalls m_calls;
};

}  // namespace

ModuleCalls findModuleCalls(const RecordedRun& run) {
    return CallFinder(run).find();
}

}  // namespace stowage
