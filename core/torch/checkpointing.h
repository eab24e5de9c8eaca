#pragma once

#include "core/torch/module_calls.h"

// Predicts what torch.utils.checkpoint would change in a recorded run. A checkpointed module keeps its input, drops all
// that it saved for the backward pass, and makes that again when the backward pass reaches it.
namespace stowage {

struct Checkpointing {
    std::vector<std::pair<TensorId, Step>> newLastSteps;
    std::vector<std::pair<TensorId, Lifetime>> recomputed;  // Each is a further block, like the one that it names.
};

// Follows Options::checkpoint. Fails if that names a kind of module that the run does not call.
Result<Checkpointing> checkpointingOf(const Document& document);

// Returns the most calls that one forward pass makes.
std::size_t mostCallsInPass(std::span<const ModuleCall> calls);

}  // namespace stowage
