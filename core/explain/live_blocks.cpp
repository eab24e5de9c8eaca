#include "core/explain/live_blocks.h"

#include "core/model/nesting.h"

#include <unordered_map>

namespace stowage {
namespace {

using Reason = Presence::Reason;

// Adds what the ops do with one of the block's tensors. The steps of a fused kernel count as one.
void noteUses(const Problem& problem, ItemId item, Lifetime kernel, Presence& presence) {
    const auto tensor = problem.items[item].origin.tensor();
    if (!tensor) {
        presence.reason = Reason::Scratch;
        return;
    }
    for (const Reason use : {Reason::Read, Reason::Written}) {
        for (const OpId op : use == Reason::Read ? problem.usage.readers(*tensor) : problem.usage.writers(*tensor)) {
            const Step step = stepOf(op);
            if (step < kernel.first) {
                presence.lastUse = std::max(step, presence.lastUse.value_or(step));
            } else if (step > kernel.last) {
                presence.nextUse = std::min(step, presence.nextUse.value_or(step));
            } else {
                presence.reason = presence.reason == Reason::Held || presence.reason == use ? use : Reason::Updated;
            }
        }
    }
}

std::string describeHolding(const Problem& problem, const Presence& presence) {
    const Lifetime life = problem.blocks[presence.block].life;
    const Tensor& tensor = *tensorOf(problem, presence.item);
    if (presence.nextUse && life.contains(*presence.nextUse)) {
        const Step idle = *presence.nextUse - presence.lastUse.value_or(life.first - 1) - 1;
        return fmt::format("held for step {}, idle for {}", groupDigits(*presence.nextUse), counted(idle, "step"));
    }
    const std::string since = tensor.details->olderThanTrace ? "before the trace" : "step " + groupDigits(life.first);
    const std::string until = life.last == problem.steps - 1 ? "the end" : "step " + groupDigits(life.last);
    if (tensor.role) return fmt::format("an {}, held until {}", roleWords[*tensor.role], until);
    return fmt::format("held from {} to {}", since, until);
}

}  // namespace

std::vector<Presence> presencesAt(const Problem& problem, Step step) {
    std::vector<Presence> presences;
    for (const BlockId id : blocksLiveAt(problem, step))
        presences.push_back({.block = id, .item = problem.blocks[id].owner});
    if (!hasGraph(problem.document)) {
        for (Presence& presence : presences) {
            const Tensor* tensor = tensorOf(problem, presence.item);
            if (!tensor) presence.reason = Reason::Scratch;
            if (tensor && tensor->first == step && !tensor->details->olderThanTrace) presence.reason = Reason::Written;
        }
        return presences;
    }

    std::unordered_map<BlockId, Presence*> byBlock;
    for (Presence& presence : presences) byBlock[presence.block] = &presence;
    const Lifetime kernel =
        opAt(problem.document, step) ? problem.fusion.kernelOf(static_cast<OpId>(step)) : Lifetime{step, step};
    for (const ItemId id : problem.items.ids()) {
        const Item& item = problem.items[id];
        const auto entry = byBlock.find(item.block);
        if (entry == byBlock.end()) continue;
        noteUses(problem, id, kernel, *entry->second);
        const Item& shown = problem.items[entry->second->item];
        if (item.life.contains(step) && item.size == shown.size &&
            (!shown.life.contains(step) || item.life.first > shown.life.first))
            entry->second->item = id;
    }
    return presences;
}

std::string describe(const Problem& problem, const Presence& presence) {
    switch (presence.reason) {
    case Reason::Read: return "read by this step";
    case Reason::Written: return problem.document.trace->empty() ? "written by this step" : "allocated by this step";
    case Reason::Updated: return "read and written by this step";
    case Reason::Scratch: return "scratch of this step";
    case Reason::Held: break;
    }
    return describeHolding(problem, presence);
}

}  // namespace stowage
