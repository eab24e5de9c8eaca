#include "core/torch/stack_roles.h"

#include "core/torch/frames.h"

namespace stowage {
namespace {

bool isNamed(const Frame& frame, std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, frame.function) != names.end();
}

bool mentions(const Frame& frame, std::string_view text) {
    return frame.function.find(text) != std::string::npos;
}

StackRole roleOf(const Frame& frame) {
    const std::string& name = frame.function;
    if (name == "zero_grad" || name.starts_with("Optimizer.zero_grad")) return StackRole::ZeroingGradients;
    if (name == "backward" || name == "_engine_run_backward" || name.starts_with("torch::autograd::Engine::") ||
        !backwardNodeOf(frame).empty())
        return StackRole::Backward;
    if (name.starts_with(modulePrefix) || isNamed(frame, {"forward", "_call_impl", "closure", "training_step"}))
        return StackRole::Forward;
    const bool isOptimizers = isInPath(frame, "torch/optim/");
    if (name.starts_with("Optimizer.step") || (isOptimizers && isNamed(frame, {"step", "wrapper"})))
        return StackRole::OptimizerStep;
    if (name == "_ddp_init_helper" || mentions(frame, "Reducer::initialize_buckets"))
        return StackRole::BuildingGradientBuckets;
    if (isOptimizers && isNamed(frame, {"__init__", "load_state_dict"})) return StackRole::BuildingOptimizer;
    // Datasets and their loaders have constructors too.
    if (name == "__init__" && fileNameOf(frame).find("data") == std::string_view::npos) return StackRole::BuildingModel;
    return isNamed(frame, {"_apply", "from_pretrained", "load_state_dict"}) ? StackRole::BuildingModel
                                                                            : StackRole::Other;
}

StackFacts factsOf(const Frame& frame) {
    return {.role = roleOf(frame),
            .isCheckpointed = isInPath(frame, "torch/utils/checkpoint.py"),
            .isForeach = mentions(frame, "_foreach_") || frame.function.starts_with("_multi_tensor_"),
            .isBlasWorkspace = mentions(frame, "CUDABlasHandle") || mentions(frame, "CUDABlasLtWorkspace")};
}

}  // namespace

StackRoles::StackRoles(const Trace& trace) {
    IdVector<FrameId, StackFacts> frames;
    for (const Frame& frame : trace.frames) {
        frames.append(factsOf(frame));
        m_showsForwardCalls = m_showsForwardCalls || frames.back().role == StackRole::Forward;
        m_hasNativeFrames = m_hasNativeFrames || originOf(frame) <= FrameOrigin::Profiler;
    }
    for (const CallStack& stack : trace.stacks) {
        StackFacts facts;
        for (const FrameId frame : stack) {
            facts.role = std::max(facts.role, frames[frame].role);
            facts.isCheckpointed = facts.isCheckpointed || frames[frame].isCheckpointed;
            facts.isForeach = facts.isForeach || frames[frame].isForeach;
            facts.isBlasWorkspace = facts.isBlasWorkspace || frames[frame].isBlasWorkspace;
        }
        m_facts.append(facts);
    }
}

}  // namespace stowage
