#pragma once

#include "core/model/trace.h"

namespace stowage {

// What a program was doing, as far as a call stack shows. A later role overrides an earlier one in the same stack: for
// example, an optimizer's step may run the forward pass, and the backward pass may run a module again.
enum class StackRole : std::uint8_t {
    Other,
    BuildingModel,
    BuildingOptimizer,
    BuildingGradientBuckets,  // DistributedDataParallel keeps a second copy of the gradients in these.
    OptimizerStep,
    Forward,
    Backward,
    ZeroingGradients,
};

struct StackFacts {
    StackRole role = StackRole::Other;
    bool isCheckpointed = false;   // The call is inside torch.utils.checkpoint.
    bool isForeach = false;        // An operator works on a whole list of tensors at once.
    bool isBlasWorkspace = false;  // cuBLAS allocates a workspace on its first use, and keeps it.
};

class StackRoles {
public:
    explicit StackRoles(const Trace& trace);

    StackFacts operator[](std::optional<StackId> stack) const { return stack ? m_facts[*stack] : StackFacts(); }

    // Without Python's frames, nothing but a label of the user's can show that a call is part of a forward pass.
    bool showsForwardCalls() const { return m_showsForwardCalls; }
    bool hasNativeFrames() const { return m_hasNativeFrames; }

private:
    IdVector<StackId, StackFacts> m_facts;
    bool m_showsForwardCalls = false;
    bool m_hasNativeFrames = false;
};

}  // namespace stowage
