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
struct Attendance {
    std::vector<OpId> ops;
    bool fromStart = false;
    bool toEnd = false;
};

IdVector<BlockId, Attendance> presencesOf(const Problem& problem) {
    IdVector<BlockId, Attendance> presences(problem.blocks.size());
    for (const ItemId id : problem.items.ids()) {
        const Item& item = problem.items[id];
        Attendance& presence = presences[item.block];
        const Tensor* tensor = tensorOf(problem, id);
        if (!tensor) {
            presence.ops.push_back(*item.origin.workspaceOp());
            continue;
        }
        const TensorId named = *item.origin.tensor();
        for (const auto ops : {problem.usage.writers(named), problem.usage.readers(named)})
            presence.ops.insert(presence.ops.end(), ops.begin(), ops.end());
        const bool kept = tensor->role && problem.document.options.ioInForce() == IoMode::Kept;
        const auto span = problem.usage.span(named);
        const bool given =
            span && item.life.first == 0 && problem.usage.writers(named).empty() && !tensor->details->viewOf;
        presence.fromStart = presence.fromStart || kept || (given && !tensor->details->zeroed);
        presence.toEnd = presence.toEnd || kept || tensor->role == Role::Output;
    }
    return presences;
}

}  // namespace

HappensBefore::HappensBefore(const Problem& problem)
    : m_scopes(enclosingScopes(problem.document)), m_earlier(m_scopes.size()) {
    const Hosts hosts = *resolveViews(problem.document);
    for (const OpId op : m_scopes.ids()) m_kernels.append(static_cast<OpId>(problem.fusion.kernelOf(op).first));
    relate(problem, hosts, std::nullopt);
    for (const OpId op : m_scopes.ids()) {
        for (const Scope scope : scopesOf(problem.document, op)) relate(problem, hosts, scope);
    }
}

void HappensBefore::relate(const Problem& problem, const Hosts& hosts, std::optional<Scope> scope) {
    const Document& document = problem.document;
    std::map<TensorId, std::vector<Access>> reads;
    std::map<TensorId, std::vector<Access>> writes;
    for (const OpId id : opsIn(document, scope)) {
        const OpId kernel = m_kernels[id];
        std::vector<std::uint64_t>& earlier = m_earlier[kernel];
        earlier.resize(indexOf(kernel) / bitsPerWord + 1);
        const auto accessOf = [&](TensorId tensor) {
            if (hosts[tensor].owner == tensor) return Access{kernel, -1, maxBytes};
            return Access{kernel, hosts[tensor].offset,
                          hosts[tensor].offset + std::max<Bytes>(sizeOf(document.tensors[tensor]).value_or(0), 1)};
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
        for (const TensorId input : document.ops[id].inputs) {
            follow(input, writes[hosts[input].owner]);
            reads[hosts[input].owner].push_back(accessOf(input));
        }
        for (const TensorId output : document.ops[id].outputs) {
            follow(output, writes[hosts[output].owner]);
            follow(output, reads[hosts[output].owner]);
            writes[hosts[output].owner].push_back(accessOf(output));
        }
    }
}

bool HappensBefore::holds(OpId earlier, OpId later) const {
    // Regions follow their op, so the one that begins later cannot hold the other, and is the one to leave.
    while (m_scopes[earlier] != m_scopes[later]) {
        const auto& [first, second] = std::tie(m_scopes[earlier], m_scopes[later]);
        if (first && second && first->op == second->op) return first->region < second->region;
        OpId& inner = first > second ? earlier : later;
        inner = m_scopes[inner]->op;
    }
    return contains(m_earlier[m_kernels[later]], m_kernels[earlier]);
}

std::vector<ItemId> possiblyLiveWith(const Problem& problem, const HappensBefore& order, ItemId item) {
    const bool graph = hasGraph(problem.document);
    const IdVector<BlockId, Attendance> presences = presencesOf(problem);
    const auto precedes = [&](const Attendance& first, const Attendance& second) {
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
            graph && !precedes(presences[own], presences[block]) && !precedes(presences[block], presences[own]);
        if (unordered || problem.blocks[block].life.overlaps(problem.blocks[own].life)) items.push_back(other);
    }
    return items;
}

}  // namespace stowage
