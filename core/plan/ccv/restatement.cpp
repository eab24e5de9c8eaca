#include "core/plan/ccv/unrolling.h"

namespace stowage::ccv {
namespace {

// A folded result lies in its input's owner, unless that is a loop's result which the timeline shows elsewhere.
void shareFoldedResults(const Unrolled& unrolled, Storage& storage) {
    const auto locationOf = [&](TensorId tensor) { return unrolled.locations.at(tensor).at; };
    const auto resolved = [&](TensorId tensor) {
        const Alias alias = storage[tensor].alias;
        return Alias{storage[alias.owner].alias.owner, storage[alias.owner].alias.offset + alias.offset};
    };
    for (const Op& op : unrolled.graph.ops) {
        if (!op.regions.empty()) continue;
        for (const TensorId result : op.outputs) {
            const auto note = unrolled.notes.find(result);
            if (note == unrolled.notes.end() || !note->second.shares()) continue;
            const Alias alias = resolved(*note->second.input);
            const auto base = locationOf(alias.owner);
            if (base && locationOf(result) == Placement{base->arena, base->offset + alias.offset})
                storage[result].alias = alias;
        }
    }
    for (const TensorId id : storage.ids()) storage[id].alias = resolved(id);
}

}  // namespace

Result<Problem> restate(const Problem& original, const Unrolled& unrolled) {
    const Document& document = original.document;
    const LoweredGraph& graph = unrolled.graph;
    const auto aliases = resolveViews(graph);
    if (!aliases) return fail(aliases.error());
    Problem problem{.document = document,
                    .capabilities = original.capabilities,
                    .graph = graph,
                    .usage = Usage(graph),
                    .needed = original.needed,
                    .steps = static_cast<Step>(graph.ops.size())};
    problem.needed.resize(graph.tensors.size());
    problem.reuse.resize(graph.tensors.size());
    for (const auto& [tensor, note] : unrolled.notes) problem.reuse[tensor] = note;
    if (document.options.reuseInForce() == ReuseLevel::Fusion) problem.fusion = fuse(graph, problem.usage, *aliases);

    Storage storage;
    for (const TensorId id : graph.tensors.ids()) {
        TensorStorage& slot = storage.emplace_back(storageOf(document, graph, *aliases, id));
        // A view that no op names is placed all the same, for as long as its base.
        const auto life = unrolled.lifetimes.find(unrolled.lifetimes.contains(id) ? id : (*aliases)[id].owner);
        if (life == unrolled.lifetimes.end()) {
            if (!slot.omission) slot.omission = OmissionReason::Unused;
            continue;
        }
        slot.life = life->second;
        if (const auto item = indexOf(id) < document.tensors.size() ? findItem(original, id) : std::nullopt)
            slot.whatIf = original.items[*item].whatIf;
    }
    for (const FusionGroup& group : problem.fusion.groups) {
        for (const TensorId tile : group.intermediates) storage[tile].omission = OmissionReason::Tile;
    }
    shareFoldedResults(unrolled, storage);
    return fillProblem(problem, storage).map([&] { return std::move(problem); });
}

}  // namespace stowage::ccv
