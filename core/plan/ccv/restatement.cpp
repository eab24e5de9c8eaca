#include "core/plan/ccv/restatement.h"

namespace stowage::ccv {
namespace {

// A folded result lies in its input's owner, unless that is a loop's result which the timeline shows elsewhere.
void shareFoldedResults(const Unrolled& unrolled, Storage& storage) {
    const Document& document = unrolled.document;
    const auto spotOf = [&](TensorId tensor) { return unrolled.spots.at(tensor).at; };
    const auto resolved = [&](TensorId tensor) {
        const Host host = storage[tensor].host;
        return Host{storage[host.owner].host.owner, storage[host.owner].host.offset + host.offset};
    };
    for (const Op& op : document.ops) {
        if (!op.regions.empty()) continue;
        for (const TensorId result : op.outputs) {
            const auto note = unrolled.notes.find(result);
            if (note == unrolled.notes.end() || !note->second.shares()) continue;
            const Host host = resolved(*note->second.input);
            const auto base = spotOf(host.owner);
            if (base && spotOf(result) == Placement{base->arena, base->offset + host.offset})
                storage[result].host = host;
        }
    }
    for (const TensorId id : storage.ids()) storage[id].host = resolved(id);
}

}  // namespace

Result<Problem> restate(const Problem& original, const Unrolled& unrolled) {
    const Document& document = unrolled.document;
    const auto hosts = resolveViews(document);
    if (!hosts) return fail(hosts.error());
    Problem problem{.source = original.source,
                    .document = document,
                    .usage = Usage(document),
                    .needed = original.needed,
                    .steps = static_cast<Step>(document.ops.size())};
    problem.needed.resize(document.tensors.size());
    problem.reuse.resize(document.tensors.size());
    for (const auto& [tensor, note] : unrolled.notes) problem.reuse[tensor] = note;
    if (document.options.reuseInForce() == ReuseLevel::Fusion) problem.fusion = fuse(document, problem.usage, *hosts);

    Storage storage;
    for (const TensorId id : document.tensors.ids()) {
        Residence& residence = storage.emplace_back(residenceOf(document, *hosts, id));
        const auto life = unrolled.lives.find(id);
        if (life == unrolled.lives.end()) {
            if (!residence.omission) residence.omission = Omission::Unused;
            continue;
        }
        residence.life = life->second;
        if (const auto item = indexOf(id) < original.source.tensors.size() ? findItem(original, id) : std::nullopt)
            residence.whatIf = original.items[*item].whatIf;
    }
    for (const FusionGroup& group : problem.fusion.groups) {
        for (const TensorId tile : group.intermediates) storage[tile].omission = Omission::Tile;
    }
    shareFoldedResults(unrolled, storage);
    return fillProblem(problem, storage).map([&] { return std::move(problem); });
}

}  // namespace stowage::ccv
