#include "core/lower/carry_slots.h"

#include "core/model/name_table.h"
#include "core/model/nesting.h"

#include <ranges>

namespace stowage {
namespace {

struct Slot {
    OpId loop{};
    TensorId target{};
};

std::vector<Slot> slotsNeeded(const LoweredGraph& graph, const Aliases& aliases, IoMode io) {
    IdVector<TensorId, Step> neededUntil(graph.tensors.size());
    for (const OpId id : graph.ops.ids()) {
        const Op& op = graph.ops[id];
        const auto until = [&](Step step) {
            return [&, step](TensorId named) {
                Step& last = neededUntil[aliases[named].owner];
                last = std::max(last, step);
            };
        };
        std::ranges::for_each(op.inputs, until(stepOf(id)));
        std::ranges::for_each(op.outputs, until(stepOf(id)));
        for (const Scope scope : scopesOf(graph, id)) {
            forEachBoundaryTensor(regionOf(graph, scope), [&](TensorId tensor) {
                if (graph.tensors[tensor].details->declaredIn == scope) until(maxStep)(tensor);
            });
        }
    }
    const bool mayOverwriteInputs = io == IoMode::Planned;
    for (const TensorId id : graph.tensors.ids()) {
        const auto role = graph.tensors[id].role;
        if (role && !(role == Role::Input && mayOverwriteInputs)) neededUntil[aliases[id].owner] = maxStep;
    }

    const auto scopes = enclosingScopes(graph);
    std::vector<Slot> slots;
    for (const OpId id : graph.ops.ids()) {
        const Op& op = graph.ops[id];
        if (op.control != Control::Loop) continue;
        for (const Carry& carry : op.regions.front().carries) {
            const auto declaredIn = graph.tensors[carry.to].details->declaredIn;
            if (declaredIn == Scope{id, 0} || std::ranges::find(op.outputs, carry.to) != op.outputs.end()) continue;
            if (declaredIn != scopes[id] || neededUntil[carry.to] > spanOf(graph, id).last)
                slots.push_back({id, carry.to});
        }
    }
    return slots;
}

// Makes the loop's body use the slot and views of the slot, in place of the target and its views.
void addSlot(LoweredGraph& graph, Aliases& aliases, const Slot& wanted) {
    std::map<TensorId, TensorId> copies;
    const auto copy = [&](TensorId original, std::optional<Alias> alias) {
        const TensorId id = graph.appendCopy(original, "carried", alias);
        graph.tensors.edit(id).details.set(&TensorDetails::declaredIn, Scope{wanted.loop, 0});
        aliases.append(alias.value_or(Alias{.owner = id}));
        return copies[original] = id;
    };
    const TensorId slot = copy(wanted.target, std::nullopt);
    const auto redirect = [&](TensorId& tensor) {
        if (aliases[tensor].owner != wanted.target) return;
        tensor = copies.contains(tensor) ? copies[tensor] : copy(tensor, Alias{slot, aliases[tensor].offset});
    };
    forEachBoundaryTensor(graph.ops.edit(wanted.loop).regions.front(), redirect);
    const Lifetime body = spanOf(graph, Scope{wanted.loop, 0});
    for (Step step = body.first; step <= body.last; ++step)
        forEachNamedTensor(graph.ops.edit(static_cast<OpId>(step)), redirect);
}

}  // namespace

bool addCarrySlots(LoweredGraph& graph, const Aliases& aliases, IoMode io) {
    if (!hasControlFlow(graph)) return false;
    const std::vector<Slot> slots = slotsNeeded(graph, aliases, io);
    Aliases growing = aliases;
    // Inner loops go first, so that their bodies no longer use the target when an outer loop replaces it.
    for (const Slot& slot : std::views::reverse(slots)) addSlot(graph, growing, slot);
    if (!slots.empty()) makeNamesUnique(graph.tensors);
    return !slots.empty();
}

}  // namespace stowage
