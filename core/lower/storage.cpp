#include "core/lower/storage.h"

#include "core/model/nesting.h"
#include "core/model/validate.h"

#include <numeric>

namespace stowage {
namespace {

std::optional<OmissionReason> omissionOf(const Document& document, const Tensor& tensor) {
    if (tensor.details->leftOut) return tensor.details->leftOut;
    if (tensor.role == Role::Constant) return OmissionReason::Constant;
    if (tensor.role == Role::State) return OmissionReason::State;
    if (tensor.role && document.options.ioInForce() == IoMode::Outside) return OmissionReason::Outside;
    if (!sizeOf(tensor)) return OmissionReason::UnknownSize;
    return std::nullopt;
}

bool isSelected(const Document& document, PoolId pool) {
    return !document.options.pool || *document.options.pool == document.pools[pool];
}

void addTensors(Problem& problem, const Storage& storage) {
    problem.items.reserve(storage.size());
    for (const TensorId id : storage.ids()) {
        const TensorStorage& slot = storage[id];
        if (!slot.selected) continue;
        if (slot.omission) {
            problem.leftOut.push_back({id, *slot.omission});
            continue;
        }
        problem.items.append({.origin = id,
                              .size = *sizeOf(problem.graph.tensors[id]),
                              .life = slot.life,
                              .offsetInBlock = slot.alias.offset,
                              .whatIf = slot.whatIf});
    }
}

Status addWorkspaces(Problem& problem) {
    const LoweredGraph& graph = problem.graph;
    for (const OpId id : graph.ops.ids()) {
        const Op& op = graph.ops[id];
        if (!plansWorkspace(problem.document, graph, op)) continue;
        if (op.workspace >= maxBytes) return fail("op {}: the workspace must be below 2^62 bytes", inQuotes(op.name));
        problem.items.append({.origin = Origin::workspaceOf(id),
                              .size = op.workspace,
                              .life = spanOf(graph, id).joined(problem.fusion.kernelOf(id))});
    }
    return {};
}

// Adds one tensor's alignment and pin to those of the block that it lies in.
Status constrain(Block& block, const Tensor& tensor, Bytes offsetInBlock) {
    if (offsetInBlock % tensor.alignment != 0)
        return fail("its offset in its base, {}, is not a multiple of its alignment", offsetInBlock);
    if (tensor.alignment > 1) {
        const Bytes factor = tensor.alignment / std::gcd(tensor.alignment, block.alignment);
        if (factor >= maxBytes / block.alignment) return fail("its alignments have no common multiple below 2^62");
        block.alignment *= factor;
    }
    if (tensor.pin) {
        const Bytes pin = *tensor.pin - offsetInBlock;
        if (pin < 0 || block.pin.value_or(pin) != pin) return fail("its pin contradicts its place inside its base");
        block.pin = pin;
    }
    if (block.pin && *block.pin % block.alignment != 0)
        return fail("the bytes it shares are pinned at {}, which is not a multiple of {}", *block.pin, block.alignment);
    return {};
}

Status formBlocks(Problem& problem, const Storage& storage) {
    const auto ownerOf = [&](const Item& item) -> Origin {
        return item.origin.tensor() ? storage[*item.origin.tensor()].alias.owner : item.origin;
    };
    const LoweredGraph& graph = problem.graph;
    const Bytes alignment = problem.document.options.alignmentInForce();
    problem.blocks.reserve(problem.items.size());
    for (const ItemId id : problem.items.ids()) {
        Item& item = problem.items[id];
        const Tensor* tensor = tensorOf(problem, id);
        if (ownerOf(item) != item.origin) continue;
        const PoolId pool = tensor ? tensor->pool : workspacePool(graph, graph.ops[*item.origin.workspaceOp()]);
        item.block = problem.blocks.append({.size = alignUp(item.size, alignment),
                                            .life = item.life,
                                            .alignment = alignment,
                                            .pool = pool,
                                            .owner = id});
    }
    for (const ItemId id : problem.items.ids()) {
        Item& item = problem.items[id];
        const Tensor* tensor = tensorOf(problem, id);
        if (!tensor) continue;
        if (ownerOf(item) != item.origin) item.block = problem.items[*findItem(problem, ownerOf(item))].block;
        Block& block = problem.blocks[item.block];
        block.life = block.life.joined(item.life);
        if (auto done = constrain(block, *tensor, item.offsetInBlock); !done) return failAt(*tensor, done.error());
    }
    return {};
}

// Establishes the invariant stated beside Problem. Given offsets count once for each buffer that they lie in.
Status checkTotal(const Problem& problem) {
    Bytes total = 0;
    std::map<std::pair<PoolId, std::uint32_t>, Bytes> highestOffsets;
    const auto add = [&total](Bytes bytes) { total = bytes >= maxBytes - total ? maxBytes : total + bytes; };
    for (const Block& block : problem.blocks) {
        add(block.size);
        add(block.alignment - problem.document.options.alignmentInForce());
        const Tensor* tensor = tensorOf(problem, block.owner);
        if (const auto given = std::max(block.pin, tensor ? tensor->recordedOffset : std::nullopt)) {
            Bytes& highest = highestOffsets[{block.pool, tensor->recordedArena}];
            add(std::max<Bytes>(*given - highest, 0));
            highest = std::max(highest, *given);
        }
        if (total == maxBytes)
            return fail("at tensor {} the sizes add up to the limit of 2^62 bytes",
                        inQuotes(nameOf(problem, block.owner)));
    }
    return {};
}

void computeLiveBytes(Problem& problem) {
    std::vector<Lifetime> lifetimes;
    std::vector<Bytes> sizes;
    lifetimes.reserve(problem.items.size());
    sizes.reserve(problem.items.size());
    const auto liveBytesOf = [&](const auto& blocks) {
        lifetimes.clear();
        sizes.clear();
        for (const BlockId id : blocks) {
            lifetimes.push_back(problem.blocks[id].life);
            sizes.push_back(problem.blocks[id].size);
        }
        return sumOverSteps(lifetimes, sizes);
    };
    problem.live = liveBytesOf(problem.blocks.ids());
    if (problem.live.peak == 0) problem.live.peakStep = plannedSteps(problem).first;

    struct Load {
        std::vector<BlockId> blocks;
        Bytes highestPin = 0;
    };
    std::map<PoolId, Load> byPool;
    for (const BlockId id : problem.blocks.ids()) {
        const Block& block = problem.blocks[id];
        Load& load = byPool[block.pool];
        load.blocks.push_back(id);
        if (block.pin && block.size > 0) load.highestPin = std::max(load.highestPin, *block.pin + block.size);
    }
    for (const auto& [pool, load] : byPool) {
        const Bytes peak = byPool.size() == 1 ? problem.live.peak : liveBytesOf(load.blocks).peak;
        problem.pools.push_back({pool, std::max(peak, load.highestPin)});
    }
    if (problem.pools.empty()) {
        const auto& selected = problem.document.options.pool;
        problem.pools.push_back({.id = selected ? *findPool(problem.document, *selected) : defaultPool});
    }

    lifetimes.clear();
    for (const Item& item : problem.items) lifetimes.push_back(item.life);
    sizes.assign(problem.items.size(), 1);
    problem.peakCount = static_cast<std::size_t>(sumOverSteps(lifetimes, sizes).peak);
}

}  // namespace

TensorStorage storageOf(const Document& document, const TensorGraph& graph, const Aliases& aliases, TensorId tensor) {
    const Tensor& own = graph.tensors[tensor];
    const Tensor& owner = graph.tensors[aliases[tensor].owner];
    auto omission = omissionOf(document, owner);
    // An input or an output that is part of a planned tensor cannot be anywhere else.
    if (!omission && omissionOf(document, own) != OmissionReason::Outside) omission = omissionOf(document, own);
    return {
        .alias = aliases[tensor],
        .omission = omission,
        .selected = isSelected(document, owner.pool),
        .whatIf = own.details->whatIf,
        .kept = (own.role == Role::Input || own.role == Role::Output) && document.options.ioInForce() == IoMode::Kept};
}

PoolId workspacePool(const TensorGraph& graph, const Op& op) {
    if (!op.outputs.empty()) return graph.tensors[op.outputs.front()].pool;
    return op.inputs.empty() ? defaultPool : graph.tensors[op.inputs.front()].pool;
}

bool plansWorkspace(const Document& document, const TensorGraph& graph, const Op& op) {
    return op.workspace > 0 && isSelected(document, workspacePool(graph, op));
}

std::vector<TensorId> preparedTensors(const TensorGraph& graph, const Usage& usage) {
    const auto runs = [&](OpId reader) { return graph.ops[reader].stage == Stage::Run; };
    std::vector<TensorId> prepared;
    for (const Op& op : graph.ops) {
        if (op.stage != Stage::Prepare) continue;
        std::ranges::copy_if(op.outputs, std::back_inserter(prepared),
                             [&](TensorId result) { return std::ranges::any_of(usage.readers(result), runs); });
    }
    return prepared;
}

Status fillProblem(Problem& problem, const Storage& storage) {
    addTensors(problem, storage);
    return addWorkspaces(problem)
        .and_then([&] { return formBlocks(problem, storage); })
        .and_then([&] { return checkTotal(problem); })
        .map([&] { computeLiveBytes(problem); });
}

}  // namespace stowage
