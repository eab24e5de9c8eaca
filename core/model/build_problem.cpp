#include "core/model/lifetime_rules.h"
#include "core/model/problem.h"
#include "core/model/shape.h"
#include "core/model/validate.h"

#include <numeric>

namespace stowage {
namespace {

Status validateParts(const Document& document) {
    if (auto valid = validateOptions(document); !valid) return valid;
    for (const Tensor& tensor : document.tensors) {
        if (auto valid = validateTensor(document, tensor); !valid) return failAt(tensor, valid.error());
    }
    return {};
}

std::optional<Omission> omissionOf(const Document& document, const Tensor& tensor) {
    if (tensor.details->leftOut) return tensor.details->leftOut;
    if (tensor.role == Role::Constant) return Omission::Constant;
    if (tensor.role == Role::State) return Omission::State;
    if (tensor.role && document.options.ioInForce() == IoMode::Outside) return Omission::Outside;
    if (!sizeOf(tensor)) return Omission::UnknownSize;
    return std::nullopt;
}

bool isSelected(const Document& document, PoolId pool) {
    return !document.options.pool || *document.options.pool == document.pools[pool];
}

// A kernel's scratch is where its data is.
PoolId workspacePool(const Document& document, const Op& op) {
    if (!op.outputs.empty()) return document.tensors[op.outputs.front()].pool;
    return op.inputs.empty() ? defaultPool : document.tensors[op.inputs.front()].pool;
}

Status addTensors(Problem& problem, const Hosts& hosts) {
    const Document& document = problem.document;
    const LifetimeRules rules(document, problem.usage, hosts);
    problem.steps = rules.stepCount();
    problem.items.reserve(document.tensors.size());
    if (!document.ops.empty()) problem.needed.resize(document.tensors.size());
    for (const TensorId id : document.tensors.ids()) {
        const Tensor& tensor = document.tensors[id];
        const Tensor& owner = document.tensors[hosts[id].owner];
        if (!isSelected(document, owner.pool)) continue;
        auto omission = omissionOf(document, owner);
        if (!omission && &owner != &tensor) omission = omissionOf(document, tensor);
        if (omission) {
            problem.leftOut.push_back({id, *omission});
            continue;
        }
        const auto life = rules.inForce(id);
        if (!life) return failAt(tensor, life.error());
        const Bytes size = *sizeOf(tensor);
        const auto needed = rules.needed(id);
        if (needed) problem.needed[id] = needed;
        const bool starved = needed && (!life->covers(*needed) || size < sizeFromShape(*tensor.details));
        problem.items.append({.origin = id,
                              .size = size,
                              .life = *life,
                              .offsetInBlock = hosts[id].offset,
                              .whatIf = starved || tensor.details->whatIf});
    }
    return {};
}

Status addWorkspaces(Problem& problem) {
    const Document& document = problem.document;
    for (const OpId id : document.ops.ids()) {
        const Op& op = document.ops[id];
        if (op.workspace == 0 || !isSelected(document, workspacePool(document, op))) continue;
        if (op.workspace >= maxBytes) return fail("op {}: the workspace must be below 2^62 bytes", inQuotes(op.name));
        problem.items.append(
            {.origin = Origin::workspaceOf(id), .size = op.workspace, .life = {stepOf(id), stepOf(id)}});
    }
    return {};
}

// Narrows where the block may lie, so that one of its tensors gets its own alignment and pin.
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

Status formBlocks(Problem& problem, const Hosts& hosts) {
    const Document& document = problem.document;
    const Bytes alignment = document.options.alignmentInForce();
    problem.blocks.reserve(problem.items.size());
    for (const ItemId id : problem.items.ids()) {
        Item& item = problem.items[id];
        const Tensor* tensor = tensorOf(problem, id);
        if (tensor && tensor->details->viewOf) continue;
        const PoolId pool = tensor ? tensor->pool : workspacePool(document, document.ops[*item.origin.workspaceOp()]);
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
        if (tensor->details->viewOf)
            item.block = problem.items[*findItem(problem, hosts[*item.origin.tensor()].owner)].block;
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

void measure(Problem& problem) {
    struct Load {
        std::vector<Lifetime> lifetimes;
        std::vector<Bytes> sizes;
        Bytes highestPin = 0;
    };
    Load all;
    std::map<PoolId, Load> byPool;
    for (const Block& block : problem.blocks) {
        Load& own = byPool[block.pool];
        for (Load* load : {&all, &own}) {
            load->lifetimes.push_back(block.life);
            load->sizes.push_back(block.size);
        }
        if (block.pin && block.size > 0) own.highestPin = std::max(own.highestPin, *block.pin + block.size);
    }
    problem.live = sumOverSteps(all.lifetimes, all.sizes);
    for (const auto& [pool, load] : byPool) {
        const Bytes peak = byPool.size() == 1 ? problem.live.peak : sumOverSteps(load.lifetimes, load.sizes).peak;
        problem.pools.push_back({pool, std::max(peak, load.highestPin)});
    }
    if (problem.pools.empty()) {
        const auto& selected = problem.document.options.pool;
        problem.pools.push_back({.id = selected ? *findPool(problem.document, *selected) : defaultPool});
    }

    all.lifetimes.clear();
    for (const Item& item : problem.items) all.lifetimes.push_back(item.life);
    all.sizes.assign(problem.items.size(), 1);
    problem.peakCount = static_cast<std::size_t>(sumOverSteps(all.lifetimes, all.sizes).peak);
}

}  // namespace

Result<Problem> buildProblem(Document document) {
    if (auto valid = validateParts(document); !valid) return fail(valid.error());
    const auto hosts = resolveViews(document);
    if (!hosts) return fail(hosts.error());

    Problem problem;
    problem.usage = Usage(document);
    problem.document = std::move(document);
    const Status built = addTensors(problem, *hosts)
                             .and_then([&] { return addWorkspaces(problem); })
                             .and_then([&] { return formBlocks(problem, *hosts); })
                             .and_then([&] { return checkTotal(problem); });
    if (!built) return fail(built.error());
    measure(problem);
    return problem;
}

}  // namespace stowage
