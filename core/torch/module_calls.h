#pragma once

#include "core/torch/recorded_run.h"

namespace stowage {

// One call of an nn.Module in a forward pass.
struct ModuleCall {
    const PhaseSpan* pass = nullptr;
    Lifetime steps;  // From the call's first allocation until just before the next allocation outside it.
};

// The calls of each kind of module, in order. A call inside another of the same kind is left out.
//
// A profiler trace names the kind, which is the module's class. A snapshot does not, so there the kind is the line that
// makes the call, such as "model.py:88".
using ModuleCalls = std::map<std::string, std::vector<ModuleCall>, std::less<>>;

ModuleCalls findModuleCalls(const RecordedRun& run);

}  // namespace stowage
