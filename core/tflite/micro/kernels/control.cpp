// The kernels of control flow and of resource variables.
#include "core/tflite/micro/kernels/steps.h"

namespace stowage::micro {
namespace {

void variableHandle(KernelCall& call) {
    call.model().variableHandles[call.idOf(out(0))] = call.options<tflite::VarHandleOptionsT>().shared_name;
}

// A variable takes the size of the first value that is assigned to it.
void assignVariable(KernelCall& call) {
    ModelState& model = call.model();
    const auto handle = model.variableHandles.find(call.idOf(in(0)));
    if (handle != model.variableHandles.end() && model.allocatedVariables.insert(handle->second).second)
        call.keep(TailUse::Variables, call.count(in(1)) * call.elementSize(in(1)));
}

constexpr ParsedOptions twoPointers{{8, 16}, pointerSize};

}  // namespace

std::span<const Kernel> controlKernels() {
    // clang-format off
    static constexpr auto kernels = std::to_array<Kernel>({
        {"ASSIGN_VARIABLE", noOptions,     0, steps<inspect<in(1)>, assignVariable>},
        {"CALL_ONCE",       intOptions(1), 8, steps<>},
        {"IF",              intOptions(2), 8, steps<inspect<in(0)>, takes<boolean>>},
        {"READ_VARIABLE",   noOptions,     0, inspect<in(0)>},
        {"VAR_HANDLE",      twoPointers,   4, variableHandle},
        {"WHILE",           intOptions(2), 8, steps<>},
    });
    // clang-format on
    return kernels;
}

}  // namespace stowage::micro
