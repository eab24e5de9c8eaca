#include "core/verify/happens_before.h"

#include "core/model/nesting.h"

#include <ranges>

namespace stowage {
namespace {

constexpr std::size_t bitsPerWord = 64;

bool contains(const std::vector<std::uint64_t>& set, OpId op) {
    return indexOf(op) / bitsPerWord < set.size() &&
           (set[indexOf(op) / bitsPerWord] >> indexOf(op) % bitsPerWord & 1U) != 0;
}

struct Access {
    OpId kernel{};
    Bytes low = 0;
    Bytes high = 0;
};

// The ops during which an item holds a value, and whether it does so from the start or to the end.
struct BlockUses {
    std::vector<OpId> ops;
    bool fromStart = false;
    bool toEnd = false;
};

IdVector<BlockId, BlockUses> usesByBlock(const Problem& problem) {
    IdVector<BlockId, BlockUses> uses(problem.blocks.size());
    for (const ItemId id : problem.items.ids()) {
        const Item& item = problem.items[id];
        BlockUses& use = uses[item.block];
        const Tensor* tensor = tensorOf(problem, id);
        if (!tensor) {
            use.ops.push_back(*item.origin.workspaceOp());
            continue;
        }
        const TensorId named = *item.origin.tensor();
        for (const auto ops : {problem.usage.writers(named), problem.usage.readers(named)})
            use.ops.insert(use.ops.end(), ops.begin(), ops.end());
        const bool kept = tensor->role && problem.document.options.ioInForce() == IoMode::Kept;
        const auto span = problem.usage.span(named);
        const bool given =
            span && item.life.first == 0 && problem.usage.writers(named).empty() && !tensor->details->viewOf;
        use.fromStart = use.fromStart || kept || (given && !tensor->details->zeroed);
        use.toEnd = use.toEnd || kept || tensor->role == Role::Output;
    }
    return uses;
}

}  // namespace

HappensBefore::HappensBefore(const Problem& problem)
    : m_scopes(enclosingScopes(problem.graph)), m_earlier(m_scopes.size()) {
    const Aliases aliases = *resolveViews(problem.graph);
    for (const OpId op : m_scopes.ids()) m_kernels.append(static_cast<OpId>(problem.fusion.kernelOf(op).first));
    relate(problem, aliases, std::nullopt);
    for (const OpId op : m_scopes.ids()) {
        for (const Scope scope : scopesOf(problem.graph, op)) relate(problem, aliases, scope);
    }
}

void HappensBefore::relate(const Problem& problem, const Aliases& aliases, std::optional<Scope> scope) {
    const LoweredGraph& graph = problem.graph;
    std::map<TensorId, std::vector<Access>> reads;
    std::map<TensorId, std::vector<Access>> writes;
    for (const OpId id : opsIn(graph, scope)) {
        const OpId kernel = m_kernels[id];
        std::vector<std::uint64_t>& earlier = m_earlier[kernel];
        earlier.resize(indexOf(kernel) / bitsPerWord + 1);
        const auto accessOf = [&](TensorId tensor) {
            if (aliases[tensor].owner == tensor) return Access{kernel, -1, maxBytes};
            return Access{kernel, aliases[tensor].offset,
                          aliases[tensor].offset + std::max<Bytes>(sizeOf(graph.tensors[tensor]).value_or(0), 1)};
        };
        const auto follow = [&](TensorId tensor, const std::vector<Access>& accesses) {
            const Access own = accessOf(tensor);
            for (const Access& other : std::views::reverse(accesses)) {
                if (other.kernel == kernel || other.high <= own.low || own.high <= other.low ||
                    contains(earlier, other.kernel))
                    continue;
                std::ranges::transform(m_earlier[other.kernel], earlier, earlier.begin(), std::bit_or{});
                earlier[indexOf(other.kernel) / bitsPerWord] |= std::uint64_t{1} << indexOf(other.kernel) % bitsPerWord;
            }
        };
        for (const TensorId input : graph.ops[id].inputs) {
            follow(input, writes[aliases[input].owner]);
            reads[aliases[input].owner].push_back(accessOf(input));
        }
        for (const TensorId output : graph.ops[id].outputs) {
            follow(output, writes[aliases[output].owner]);
            follow(output, reads[aliases[output].owner]);
            writes[aliases[output].owner].push_back(accessOf(output));
        }
    }
}

bool HappensBefore::holds(OpId earlier, OpId later) const {
    // A region's steps follow its op, so the region that begins later cannot contain the other. Move up from it.
    while (m_scopes[earlier] != m_scopes[later]) {
        const auto& [first, second] = std::tie(m_scopes[earlier], m_scopes[later]);
        if (first && second && first->op == second->op) return first->region < second->region;
        OpId& inner = first > second ? earlier : later;
        inner = m_scopes[inner]->op;
    }
    return contains(m_earlier[m_kernels[later]], m_kernels[earlier]);
}

std::vector<ItemId> possiblyLiveWith(const Problem& problem, const HappensBefore& order, ItemId item) {
    const IdVector<BlockId, BlockUses> uses = usesByBlock(problem);
    const auto precedes = [&](const BlockUses& first, const BlockUses& second) {
        return !first.toEnd && !second.fromStart && std::ranges::all_of(first.ops, [&](OpId tail) {
            return std::ranges::all_of(second.ops, [&](OpId head) { return order.holds(tail, head); });
        });
    };
    const BlockId own = problem.items[item].block;
    std::vector<ItemId> items;
    for (const ItemId other : problem.items.ids()) {
        const BlockId block = problem.items[other].block;
        if (block == own || problem.blocks[block].pool != problem.blocks[own].pool) continue;
        const bool unordered =
            problem.capabilities.hasDataFlow && !precedes(uses[own], uses[block]) && !precedes(uses[block], uses[own]);
        if (unordered || problem.blocks[block].life.overlaps(problem.blocks[own].life)) items.push_back(other);
    }
    return items;
}

}  // namespace stowage
