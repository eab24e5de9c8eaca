#pragma once

#include "core/model/usage.h"
#include "core/lower/lowered_graph.h"

// Kernel fusion, as Arm Compute Library's GpuKernelComponentGroup does it.
namespace stowage {

// Why a group does not take an op. The first that applies counts. The last two are Stowage's own.
enum class FusionRefusal : std::uint8_t {
    GroupFull,
    UnfusableRoot,
    NotRoot,
    ResultCount,
    Stage,
    Shape,
    Layout,
    TooManyResults,
    OutputsFull,
    ControlFlow,
    InPlace,
};
inline constexpr Keywords<FusionRefusal, 11> refusalWords{{"group-full", "unfusable-root", "not-root", "result-count",
                                                     "stage", "shape", "layout", "too-many-results", "outputs-full",
                                                     "control-flow", "in-place"}};

// A run of ops that become one kernel. Lists of tensors are in declaration order.
struct FusionGroup {
    Lifetime steps;
    std::vector<TensorId> inputs;
    std::vector<TensorId> outputs;
    std::vector<TensorId> intermediates;  // They live in tiles, and need no memory.
    std::vector<TensorId> tiles;          // The intermediates that declare one.
    std::map<TensorId, TensorId> tileOf;  // For every tensor of the group.
    std::optional<FusionRefusal> endedBy;       // Why the next op is not in it. Nothing at the end of the graph.
};

struct Fusion {
    std::vector<FusionGroup> groups;  // In order. A loop or a choice is in none.
    std::vector<OpId> rejected;       // Even an empty group refuses them.
    std::map<OpId, FusionRefusal> refusals;

    const FusionGroup* groupOf(OpId op) const;

    // The steps of the kernel that the op is part of.
    Lifetime kernelOf(OpId op) const;
};

Fusion fuse(const LoweredGraph& graph, const Usage& usage, const Aliases& aliases);

// A clause about the refused op: "it can only start a group".
std::string_view describe(FusionRefusal refusal);

}  // namespace stowage
