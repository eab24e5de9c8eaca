#include "core/plan/ccv/graph.h"

#include "core/model/nesting.h"

#include <set>

namespace stowage::ccv {
namespace {

using Kind = Value::Kind;

// Lists the kernels that stand directly in a region, or at the top level.
std::vector<Kernel> kernelsIn(const DocumentInfo& info, std::optional<Scope> scope) {
    std::vector<Kernel> kernels;
    for (const OpId id : opsIn(info.document, scope)) {
        const Op& op = info.document.ops[id];
        const FusionGroup* group = info.fusion.groupOf(id);
        if (!group || group->steps.length() == 1) {
            kernels.push_back({{id}, op.inputs, op.outputs});
        } else if (group->steps.first == stepOf(id)) {
            kernels.push_back({{id}, group->inputs, group->outputs});
        } else {
            kernels.back().ops.push_back(id);
        }
    }
    return kernels;
}

// A kernel waits for the earlier ones that write the bytes it names, and for those that read the bytes it writes.
std::vector<std::vector<Node>> predecessorsOf(const DocumentInfo& info, std::span<const Kernel> kernels) {
    using Accesses = std::map<TensorId, std::vector<std::pair<Node, TensorId>>>;  // The key is the owner.
    const auto overlap = [&](TensorId a, TensorId b) {
        if (a == b || a == info.ownerOf(a) || b == info.ownerOf(b)) return true;
        const Bytes apart = info.aliases[a].offset - info.aliases[b].offset;
        return apart < info.sizeOf(b) && -apart < info.sizeOf(a);
    };
    Accesses reads;
    Accesses writes;
    std::vector<std::vector<Node>> predecessors(kernels.size());
    for (Node node = 0; node < std::ssize(kernels); ++node) {
        const auto waitFor = [&](Accesses& earlier, const std::vector<TensorId>& tensors) {
            for (const TensorId tensor : tensors) {
                for (const auto& [other, named] : earlier[info.ownerOf(tensor)]) {
                    if (overlap(tensor, named)) predecessors[node].push_back(other);
                }
            }
        };
        const Kernel& kernel = kernels[node];
        waitFor(writes, kernel.reads);
        waitFor(writes, kernel.writes);
        waitFor(reads, kernel.writes);
        for (const TensorId tensor : kernel.reads) reads[info.ownerOf(tensor)].emplace_back(node, tensor);
        for (const TensorId tensor : kernel.writes) {
            const TensorId owner = info.ownerOf(tensor);
            // Later kernels wait for the earlier accesses by way of a kernel that writes the whole tensor.
            if (tensor == owner) reads[owner] = writes[owner] = {};
            writes[owner].emplace_back(node, tensor);
        }
    }
    return predecessors;
}

class GraphBuilder {
public:
    GraphBuilder(const DocumentInfo& info, std::optional<Scope> scope, std::vector<Kernel> kernels, Node copies)
        : m_info(info),
          m_document(info.document),
          m_copies(copies),
          m_region(scope ? regionOf(m_document, *scope) : Region{}),
          m_graph{.scope = scope, .kernels = kernels, .order = PartialOrder(predecessorsOf(info, kernels), copies)} {
        for (const Kernel& kernel : kernels) {
            for (const TensorId tensor : kernel.writes) m_written.insert(info.ownerOf(tensor));
        }
    }

    Graph build() {
        std::map<Origin, ValueId>& first = m_graph.valueIds.emplace_back();
        for (const TensorId owner : ownersInOrder()) first[owner] = m_graph.values.append(valueFor(owner));
        for (const Kernel& kernel : m_graph.kernels) {
            for (const OpId id : kernel.ops) {
                const Op& op = m_document.ops[id];
                if (!plansWorkspace(m_document, m_document, op)) continue;
                const Origin origin = Origin::workspaceOf(id);
                first[origin] = m_graph.values.append(
                    {.origin = origin, .size = m_info.rounded(op.workspace), .pool = workspacePool(m_document, op)});
            }
        }
        chooseZeroCopyCarries();
        for (Node copy = 1; copy < m_copies; ++copy) addCopy(copy);
        for (Node copy = 0; copy < m_copies; ++copy) markLiveOut(copy);
        return std::move(m_graph);
    }

private:
    Value& firstValue(TensorId tensor) { return m_graph.values[m_graph.valueOf(m_info, tensor, 0)]; }

    // Lists the region's own tensors in declaration order, and then the outer ones in order of first mention.
    std::vector<TensorId> ownersInOrder() const {
        std::set<TensorId> seen;
        std::vector<TensorId> owners;
        const auto mention = [&](TensorId tensor) {
            if (seen.insert(m_info.ownerOf(tensor)).second) owners.push_back(m_info.ownerOf(tensor));
        };
        for (const Kernel& kernel : m_graph.kernels) {
            for (const OpId op : kernel.ops) {
                std::ranges::for_each(m_document.ops[op].inputs, mention);
                std::ranges::for_each(m_document.ops[op].outputs, mention);
            }
        }
        forEachBoundaryTensor(m_region, mention);
        const auto outer = std::ranges::stable_partition(
            owners, [&](TensorId owner) { return m_document.tensors[owner].details->declaredIn == m_graph.scope; });
        std::sort(owners.begin(), outer.begin());
        return owners;
    }

    bool isTarget(TensorId owner) const { return std::ranges::count(m_region.carries, owner, &Carry::to) > 0; }
    bool isSource(TensorId owner) const { return std::ranges::count(m_region.carries, owner, &Carry::from) > 0; }

    Kind kindOf(TensorId owner) const {
        if (m_document.tensors[owner].details->declaredIn == m_graph.scope) return Kind::Local;
        const Op& op = m_document.ops[m_graph.scope->op];
        const auto isAmong = [&](const std::vector<TensorId>& operands) {
            return std::ranges::any_of(operands, [&](TensorId named) { return m_info.ownerOf(named) == owner; });
        };
        if (!isAmong(op.outputs)) return isTarget(owner) ? Kind::Carried : Kind::Invariant;
        const OwnerUsage& usage = m_info.owners[owner];
        const bool madeHere = m_written.contains(owner) && usage.writes && !isAmong(op.inputs) &&
                              spanOf(m_document, m_graph.scope->op).covers(*usage.writes);
        const bool needsItsPlace = usage.writtenInParts || usage.zeroed || usage.input || usage.kept;
        return madeHere && !needsItsPlace ? Kind::Result : Kind::Updated;
    }

    Value valueFor(TensorId owner) const {
        const OwnerUsage& usage = m_info.owners[owner];
        const TensorStorage& storage = m_info.storage[owner];
        Value value{.origin = owner,
                    .kind = kindOf(owner),
                    .size = m_info.rounded(m_info.sizeOf(owner)),
                    .pool = m_document.tensors[owner].pool};
        // A carried value gets memory in the plan, even if it starts or ends in the caller's memory.
        const bool isCarried = storage.selected && storage.omission == OmissionReason::Outside && !value.isShared() &&
                               (isTarget(owner) || isSource(owner));
        value.external = !storage.isPlaced() && !isCarried;
        if (m_graph.scope) {
            value.liveIn = value.kind == Kind::Invariant || isTarget(owner);
            value.alwaysLive = value.kind == Kind::Updated;
        } else {
            value.liveIn = !usage.zeroed && (usage.input || !m_written.contains(owner));
            value.alwaysLive = usage.kept;
            value.liveOut = usage.output;
        }
        return value;
    }

    // The other carries are copied at the end of each iteration, into a target that has its bytes to itself.
    void chooseZeroCopyCarries() {
        const auto isMovable = [&](TensorId end) { return !firstValue(end).external && !firstValue(end).isShared(); };
        std::vector<Carry>& zeroCopy = m_graph.zeroCopyCarries;
        for (const Carry& carry : m_region.carries) {
            const bool alike = firstValue(carry.from).pool == firstValue(carry.to).pool &&
                               (m_copies == 1 || m_info.sizeOf(carry.from) == m_info.sizeOf(carry.to));
            const bool firstOfSource = *std::ranges::find(m_region.carries, carry.from, &Carry::from) == carry;
            if (isMovable(carry.from) && isMovable(carry.to) && alike && firstOfSource && !m_written.contains(carry.to))
                zeroCopy.push_back(carry);
        }
        const auto hasNoFreshSource = [&](const Carry& carry) {
            if (!isTarget(carry.from)) return !m_written.contains(carry.from);
            return std::ranges::find(zeroCopy, carry.from, &Carry::to) == zeroCopy.end();
        };
        while (true) {
            const auto stale = std::ranges::find_if(zeroCopy, hasNoFreshSource);
            if (stale == zeroCopy.end()) break;
            zeroCopy.erase(stale);
        }
        for (const Carry& carry : m_region.carries) {
            if (std::ranges::find(zeroCopy, carry) == zeroCopy.end()) firstValue(carry.to).alwaysLive = true;
        }
    }

    void addCopy(Node copy) {
        std::map<Origin, ValueId> valueIds;
        for (const Carry& carry : m_graph.zeroCopyCarries) {
            valueIds[carry.to] = m_graph.valueOf(m_info, carry.from, copy - 1);
            m_graph.values[valueIds[carry.to]].carriedOn = true;
        }
        for (const ValueId id : IdRange<ValueId>(m_graph.valueIds.front().size())) {
            Value value = m_graph.values[id];
            if (valueIds.contains(*value.origin)) continue;
            const bool once = value.isShared() || value.alwaysLive || (value.external && value.kind != Kind::Local);
            value.copy = copy;
            value.carriedOn = false;
            valueIds[*value.origin] = once ? id : m_graph.values.append(value);
        }
        m_graph.valueIds.push_back(std::move(valueIds));
    }

    void markLiveOut(Node copy) {
        const auto mark = [&](TensorId tensor) {
            m_graph.values[m_graph.valueOf(m_info, tensor, copy)].liveOut = true;
        };
        for (const Carry& carry : m_region.carries) mark(carry.from);
        // The condition sees a target's next value, which is its source's.
        for (const TensorId tested : m_region.condition) {
            if (!isTarget(m_info.ownerOf(tested))) mark(tested);
        }
        for (const auto& [origin, id] : m_graph.valueIds[copy]) {
            Value& value = m_graph.values[id];
            if (value.kind == Kind::Result || value.kind == Kind::Invariant) value.liveOut = true;
        }
    }

    const DocumentInfo& m_info;
    const Document& m_document;
    Node m_copies;
    Region m_region;
    Graph m_graph;
    std::set<TensorId> m_written;
};

}  // namespace

Graph buildGraph(const DocumentInfo& info, std::optional<Scope> scope, Node copies) {
    return GraphBuilder(info, scope, kernelsIn(info, scope), copies).build();
}

}  // namespace stowage::ccv
