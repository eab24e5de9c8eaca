#include "core/lower/fusion.h"

#include "core/lower/tiles.h"
#include "core/model/nesting.h"

namespace stowage {
namespace {

constexpr Step mostFusedOps = 64;
constexpr Step mostOpsWithOutputs = 72;
constexpr std::size_t mostResults = 7;

// Returns whether all results of both ops have the same value of one detail, such as the shape.
template <class Detail>
bool resultsAgree(const LoweredGraph& graph, const Op& root, const Op& op, Detail TensorDetails::* detail) {
    if (root.outputs.empty()) return false;
    const Detail& wanted = *graph.tensors[root.outputs.front()].details.*detail;
    const auto agrees = [&](TensorId result) { return *graph.tensors[result].details.*detail == wanted; };
    return std::ranges::all_of(root.outputs, agrees) && std::ranges::all_of(op.outputs, agrees);
}

// A tensor without a shape counts as a flat run of bytes.
bool sizesAgreeWhereShapeless(const LoweredGraph& graph, const Op& root, const Op& op) {
    const Tensor& first = graph.tensors[root.outputs.front()];
    return first.details->shape || sizeOf(first) == sizeOf(graph.tensors[op.outputs.front()]);
}

std::optional<FusionRefusal> refusalToStart(const Op& op) {
    if (fusionKindOf(op) != FusionKind::Unfusable && op.outputs.size() != 1) return FusionRefusal::ResultCount;
    if (op.outputs.size() > mostResults) return FusionRefusal::TooManyResults;
    return std::nullopt;
}

std::optional<FusionRefusal> refusalToJoin(const LoweredGraph& graph, Lifetime group, const Op& op) {
    const Op& root = *opAt(graph, group.first);
    const FusionKind kind = fusionKindOf(op);
    const bool stores = kind == FusionKind::Output;
    if (!stores && group.length() >= mostFusedOps) return FusionRefusal::GroupFull;
    if (!stores && fusionKindOf(root) == FusionKind::Unfusable) return FusionRefusal::UnfusableRoot;
    if (kind == FusionKind::Complex || kind == FusionKind::Unfusable) return FusionRefusal::NotRoot;
    if (op.outputs.size() != 1) return FusionRefusal::ResultCount;
    if (op.stage != root.stage) return FusionRefusal::Stage;
    if (!resultsAgree(graph, root, op, &TensorDetails::shape) || !sizesAgreeWhereShapeless(graph, root, op))
        return FusionRefusal::Shape;
    if (!resultsAgree(graph, root, op, &TensorDetails::layout)) return FusionRefusal::Layout;
    if (stores && group.length() >= mostOpsWithOutputs) return FusionRefusal::OutputsFull;
    if (op.inPlace == InPlace::Required || root.inPlace == InPlace::Required) return FusionRefusal::InPlace;
    return std::nullopt;
}

}  // namespace

const FusionGroup* Fusion::groupOf(OpId op) const {
    const auto group =
        std::ranges::lower_bound(groups, stepOf(op), {}, [](const FusionGroup& entry) { return entry.steps.last; });
    return group != groups.end() && group->steps.contains(stepOf(op)) ? &*group : nullptr;
}

Lifetime Fusion::kernelOf(OpId op) const {
    const FusionGroup* group = groupOf(op);
    return group ? group->steps : Lifetime{stepOf(op), stepOf(op)};
}

Fusion fuse(const LoweredGraph& graph, const Usage& usage, const Aliases& aliases) {
    const auto scopes = enclosingScopes(graph);
    Fusion fusion;
    bool open = false;
    for (const OpId id : graph.ops.ids()) {
        const Op& op = graph.ops[id];
        if (open) {
            FusionGroup& group = fusion.groups.back();
            const bool crosses = !op.regions.empty() || scopes[id] != scopes[static_cast<OpId>(group.steps.first)];
            group.endedBy = crosses ? FusionRefusal::ControlFlow : refusalToJoin(graph, group.steps, op);
            if (!group.endedBy) {
                ++group.steps.last;
                continue;
            }
            fusion.refusals[id] = *group.endedBy;
        }
        open = false;
        if (!op.regions.empty()) continue;
        if (const auto refusal = refusalToStart(op)) {
            fusion.refusals[id] = *refusal;
            fusion.rejected.push_back(id);
            continue;
        }
        fusion.groups.push_back({.steps = {stepOf(id), stepOf(id)}});
        open = true;
    }
    assignTiles(graph, usage, aliases, fusion.groups);
    return fusion;
}

std::string_view describe(FusionRefusal refusal) {
    constexpr Keywords<FusionRefusal, 11> clauses{{
        "the group has 64 ops already",
        "only a store may follow an unfusable op",
        "it can only start a group",
        "it does not have exactly one result",
        "it runs at another stage",
        "its result has another shape",
        "its result has another layout",
        "it has more than 7 results",
        "the group has 72 ops already",
        "a loop or a branch begins or ends here",
        "an op that must run in place stands alone",
    }};
    return clauses[refusal];
}

}  // namespace stowage
