#include "core/explain/live_blocks.h"

#include "core/model/nesting.h"

#include <unordered_map>

namespace stowage {
namespace {

using Reason = LiveBlock::Reason;

// Adds what the ops do with one of the block's tensors. The steps of a fused kernel count as one.
void noteUses(const Problem& problem, ItemId item, Lifetime kernel, LiveBlock& live) {
    const auto tensor = problem.items[item].origin.tensor();
    if (!tensor || isKernelScratch(problem, item)) {
        live.reason = Reason::Scratch;
        return;
    }
    for (const Reason use : {Reason::Read, Reason::Written}) {
        for (const OpId op : use == Reason::Read ? problem.usage.readers(*tensor) : problem.usage.writers(*tensor)) {
            const Step step = stepOf(op);
            if (step < kernel.first) {
                live.lastUse = std::max(step, live.lastUse.value_or(step));
            } else if (step > kernel.last) {
                live.nextUse = std::min(step, live.nextUse.value_or(step));
            } else {
                live.reason = live.reason == Reason::Held || live.reason == use ? use : Reason::Updated;
            }
        }
    }
}

std::string describeHolding(const Problem& problem, const LiveBlock& live) {
    const Lifetime life = problem.blocks[live.block].life;
    const Tensor& tensor = *tensorOf(problem, live.item);
    if (live.nextUse && life.contains(*live.nextUse)) {
        const Step idle = *live.nextUse - live.lastUse.value_or(life.first - 1) - 1;
        return fmt::format("held for step {}, idle for {}", groupDigits(*live.nextUse), counted(idle, "step"));
    }
    const std::string since = tensor.details->olderThanTrace ? "before the trace" : "step " + groupDigits(life.first);
    const std::string until = life.last == problem.steps - 1 ? "the end" : "step " + groupDigits(life.last);
    if (tensor.role) return fmt::format("an {}, held until {}", roleWords[*tensor.role], until);
    return fmt::format("held from {} to {}", since, until);
}

}  // namespace

std::vector<LiveBlock> explainLiveBlocks(const Problem& problem, Step step) {
    std::vector<LiveBlock> liveBlocks;
    for (const BlockId id : blocksLiveAt(problem, step))
        liveBlocks.push_back({.block = id, .item = problem.blocks[id].owner});
    if (!problem.capabilities.hasDataFlow) {
        for (LiveBlock& live : liveBlocks) {
            const Tensor* tensor = tensorOf(problem, live.item);
            if (tensor && tensor->first == step && !tensor->details->olderThanTrace) live.reason = Reason::Written;
            if (!tensor || tensor->details->isKernelScratch) live.reason = Reason::Scratch;
        }
        return liveBlocks;
    }

    std::unordered_map<BlockId, LiveBlock*> byBlock;
    for (LiveBlock& live : liveBlocks) byBlock[live.block] = &live;
    const Lifetime kernel =
        opAt(problem.graph, step) ? problem.fusion.kernelOf(static_cast<OpId>(step)) : Lifetime{step, step};
    for (const ItemId id : problem.items.ids()) {
        const Item& item = problem.items[id];
        const auto entry = byBlock.find(item.block);
        if (entry == byBlock.end()) continue;
        noteUses(problem, id, kernel, *entry->second);
        const Item& occupant = problem.items[entry->second->item];
        if (item.life.contains(step) && item.size == occupant.size &&
            (!occupant.life.contains(step) || item.life.first > occupant.life.first))
            entry->second->item = id;
    }
    return liveBlocks;
}

std::string describe(const Problem& problem, const LiveBlock& live) {
    switch (live.reason) {
    case Reason::Read: return "read by this step";
    case Reason::Written: return fmt::format("{} by this step", wordingFor(problem.capabilities.kind()).created);
    case Reason::Updated: return "read and written by this step";
    case Reason::Scratch: return "scratch of this step";
    case Reason::Held: break;
    }
    return describeHolding(problem, live);
}

}  // namespace stowage
