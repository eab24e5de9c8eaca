#pragma once

#include "core/model/document.h"
#include "core/torch/stack_roles.h"

namespace stowage {

// Finds the forward passes, backward passes and optimizer steps of a trace, from the calls that allocate and free.
std::vector<PhaseSpan> findPhases(const Document& document, const StackRoles& roles);

// Returns the last step of each optimizer step, in order. That includes those that allocate nothing and so are no
// phase.
std::vector<Step> optimizerStepEnds(const Trace& trace);

}  // namespace stowage
