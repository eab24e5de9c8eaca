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

std::vector<Slot> slotsNeeded(const Document& document, const Aliases& aliases) {
    IdVector<TensorId, Step> neededUntil(document.tensors.size());
    for (const OpId id : document.ops.ids()) {
        const Op& op = document.ops[id];
        const auto until = [&](Step step) {
            return [&, step](TensorId named) {
                Step& last = neededUntil[aliases[named].owner];
                last = std::max(last, step);
            };
        };
        std::ranges::for_each(op.inputs, until(stepOf(id)));
        std::ranges::for_each(op.outputs, until(stepOf(id)));
        for (const Scope scope : scopesOf(document, id)) {
            forEachBoundaryTensor(regionOf(document, scope), [&](TensorId tensor) {
                if (document.tensors[tensor].details->home == scope) until(maxStep)(tensor);
            });
        }
    }
    const bool inputsAreOurs = document.options.ioInForce() == IoMode::Planned;
    for (const TensorId id : document.tensors.ids()) {
        const auto role = document.tensors[id].role;
        if (role && !(role == Role::Input && inputsAreOurs)) neededUntil[aliases[id].owner] = maxStep;
    }

    const auto scopes = enclosingScopes(document);
    std::vector<Slot> slots;
    for (const OpId id : document.ops.ids()) {
        const Op& op = document.ops[id];
        if (op.control != Control::Loop) continue;
        for (const Carry& carry : op.regions.front().carries) {
            const auto home = document.tensors[carry.to].details->home;
            if (home == Scope{id, 0} || std::ranges::find(op.outputs, carry.to) != op.outputs.end()) continue;
            if (home != scopes[id] || neededUntil[carry.to] > spanOf(document, id).last)
                slots.push_back({id, carry.to});
        }
    }
    return slots;
}

// Has the loop's body name the slot, and views of the slot, in place of the target and its views.
void addSlot(Document& document, Aliases& aliases, const Slot& wanted) {
    std::map<TensorId, TensorId> copies;
    const auto copy = [&](TensorId original, std::optional<Alias> alias) {
        const TensorId id = appendCopy(document, original, "carried", alias);
        document.tensors.edit(id).details.set(&TensorDetails::home, Scope{wanted.loop, 0});
        aliases.append(alias.value_or(Alias{.owner = id}));
        return copies[original] = id;
    };
    const TensorId slot = copy(wanted.target, std::nullopt);
    const auto redirect = [&](TensorId& tensor) {
        if (aliases[tensor].owner != wanted.target) return;
        tensor = copies.contains(tensor) ? copies[tensor] : copy(tensor, Alias{slot, aliases[tensor].offset});
    };
    forEachBoundaryTensor(document.ops.edit(wanted.loop).regions.front(), redirect);
    const Lifetime body = spanOf(document, Scope{wanted.loop, 0});
    for (Step step = body.first; step <= body.last; ++step)
        forEachNamedTensor(document.ops.edit(static_cast<OpId>(step)), redirect);
}

}  // namespace

bool addCarrySlots(Document& document, const Aliases& aliases) {
    if (!hasControlFlow(document)) return false;
    const std::vector<Slot> slots = slotsNeeded(document, aliases);
    Aliases growing = aliases;
    // Inner loops first: their bodies then no longer name the target when an outer loop comes to replace it.
    for (const Slot& slot : std::views::reverse(slots)) addSlot(document, growing, slot);
    if (!slots.empty()) makeNamesUnique(document.tensors);
    return !slots.empty();
}

TensorId appendCopy(Document& document, TensorId original, std::string_view label, std::optional<Alias> alias) {
    const Tensor& model = document.tensors[original];
    TensorDetails details = *model.details;
    details.copyOf = details.copyOf.value_or(original);
    details.viewOf = alias ? std::optional(alias->owner) : std::nullopt;
    details.viewOffset = alias ? alias->offset : 0;
    return document.tensors.append({.name = fmt::format("{} [{}]", model.name, label),
                                    .size = model.size,
                                    .alignment = model.alignment,
                                    .pool = model.pool,
                                    .details = std::move(details)});
}

}  // namespace stowage
