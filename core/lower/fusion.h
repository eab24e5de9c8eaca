#pragma once

#include "core/lower/lowered_graph.h"
#include "core/model/usage.h"

// Kernel fusion, as Arm Compute Library's GpuKernelComponentGroup does it.
namespace stowage {

// Why an op cannot join a group. The first reason that applies is reported. Arm Compute Library lacks the last two.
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
                                                           "stage", "shape", "layout", "too-many-results",
                                                           "outputs-full", "control-flow", "in-place"}};

// A run of ops that become one kernel. Lists of tensors are in declaration order.
struct FusionGroup {
    Lifetime steps;
    std::vector<TensorId> inputs;
    std::vector<TensorId> outputs;
    std::vector<TensorId> intermediates;   // These stay in tiles (registers), and need no memory.
    std::vector<TensorId> tiles;           // The intermediates that have a tile of their own.
    std::map<TensorId, TensorId> tileOf;   // The tile that each tensor of the group uses.
    std::optional<FusionRefusal> endedBy;  // Why the next op is not in the group. Empty at the end of the graph.
};

struct Fusion {
    std::vector<FusionGroup> groups;  // The groups are in execution order. No group holds a loop or a choice.
    std::vector<OpId> rejected;       // These ops cannot even start a group.
    std::map<OpId, FusionRefusal> refusals;

    const FusionGroup* groupOf(OpId op) const;

    // Returns the steps of the op's group, or its own step if it is in none.
    Lifetime kernelOf(OpId op) const;
};

Fusion fuse(const LoweredGraph& graph, const Usage& usage, const Aliases& aliases);

// Returns a clause about the refused op, such as "it can only start a group".
std::string_view describe(FusionRefusal refusal);

}  // namespace stowage
