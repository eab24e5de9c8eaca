#include "core/plan/ccv/graph.h"

#include "core/model/nesting.h"

#include <set>

namespace stowage::ccv {
namespace {

using Kind = Value::Kind;

class GraphBuilder {
public:
    GraphBuilder(const Model& model, std::optional<Scope> scope, std::vector<Kernel> kernels, Node copies)
        : m_model(model),
          m_document(model.document),
          m_copies(copies),
          m_region(scope ? regionOf(m_document, *scope) : Region{}),
          m_graph{.scope = scope, .kernels = kernels, .order = Order(predecessorsOf(model, kernels), copies)} {
        for (const Kernel& kernel : kernels) {
            for (const TensorId tensor : kernel.writes) m_written.insert(model.ownerOf(tensor));
        }
    }

    Graph build() {
        std::map<Origin, ValueId>& first = m_graph.names.emplace_back();
        for (const TensorId owner : ownersInOrder()) first[owner] = m_graph.values.append(valueFor(owner));
        for (const Kernel& kernel : m_graph.kernels) {
            for (const OpId id : kernel.ops) {
                const Op& op = m_document.ops[id];
                if (!plansWorkspace(m_document, m_document, op)) continue;
                const Origin origin = Origin::workspaceOf(id);
                first[origin] = m_graph.values.append(
                    {.origin = origin, .size = m_model.rounded(op.workspace), .pool = workspacePool(m_document, op)});
            }
        }
        chooseHandedCarries();
        for (Node copy = 1; copy < m_copies; ++copy) addCopy(copy);
        for (Node copy = 0; copy < m_copies; ++copy) markExports(copy);
        return std::move(m_graph);
    }

private:
    Value& firstValue(TensorId tensor) { return m_graph.values[m_graph.valueOf(m_model, tensor, 0)]; }

    // Its own in declaration order, and then the outer ones in the order of first mention.
    std::vector<TensorId> ownersInOrder() const {
        std::set<TensorId> seen;
        std::vector<TensorId> owners;
        const auto mention = [&](TensorId tensor) {
            if (seen.insert(m_model.ownerOf(tensor)).second) owners.push_back(m_model.ownerOf(tensor));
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

    bool isTarget(TensorId owner) const {
        return std::ranges::find(m_region.carries, owner, &Carry::to) != m_region.carries.end();
    }
    bool isSource(TensorId owner) const {
        return std::ranges::find(m_region.carries, owner, &Carry::from) != m_region.carries.end();
    }

    Kind kindOf(TensorId owner) const {
        if (m_document.tensors[owner].details->declaredIn == m_graph.scope) return Kind::Own;
        const Op& op = m_document.ops[m_graph.scope->op];
        const auto isAmong = [&](const std::vector<TensorId>& operands) {
            return std::ranges::any_of(operands, [&](TensorId named) { return m_model.ownerOf(named) == owner; });
        };
        if (!isAmong(op.outputs)) return isTarget(owner) ? Kind::Carried : Kind::Invariant;
        const Family& family = m_model.families[owner];
        const bool madeHere = m_written.contains(owner) && family.writes && !isAmong(op.inputs) &&
                              spanOf(m_document, m_graph.scope->op).covers(*family.writes);
        const bool needsItsPlace = family.writtenInParts || family.zeroed || family.input || family.kept;
        return madeHere && !needsItsPlace ? Kind::Result : Kind::Resident;
    }

    Value valueFor(TensorId owner) const {
        const Family& family = m_model.families[owner];
        const TensorStorage& residence = m_model.storage[owner];
        Value value{.origin = owner,
                    .kind = kindOf(owner),
                    .size = m_model.rounded(m_model.sizeOf(owner)),
                    .pool = m_document.tensors[owner].pool};
        // A loop goes round in memory of its own, even if it starts or ends in the caller's.
        const bool goesRound = residence.selected && residence.omission == OmissionReason::Outside &&
                               !value.isShared() && (isTarget(owner) || isSource(owner));
        value.bound = !residence.isPlaced() && !goesRound;
        if (m_graph.scope) {
            value.given = value.kind == Kind::Invariant || isTarget(owner);
            value.throughout = value.kind == Kind::Resident;
        } else {
            value.given = !family.zeroed && (family.input || !m_written.contains(owner));
            value.throughout = family.kept;
            value.exported = family.output;
        }
        return value;
    }

    // The rest are copied at the end of each iteration, into a target that has its bytes to itself.
    void chooseHandedCarries() {
        const auto isMovable = [&](TensorId end) { return !firstValue(end).bound && !firstValue(end).isShared(); };
        std::vector<Carry>& handed = m_graph.handed;
        for (const Carry& carry : m_region.carries) {
            const bool alike = firstValue(carry.from).pool == firstValue(carry.to).pool &&
                               (m_copies == 1 || m_model.sizeOf(carry.from) == m_model.sizeOf(carry.to));
            const bool firstOfSource = *std::ranges::find(m_region.carries, carry.from, &Carry::from) == carry;
            if (isMovable(carry.from) && isMovable(carry.to) && alike && firstOfSource && !m_written.contains(carry.to))
                handed.push_back(carry);
        }
        const auto hasNoFreshSource = [&](const Carry& carry) {
            if (!isTarget(carry.from)) return !m_written.contains(carry.from);
            return std::ranges::find(handed, carry.from, &Carry::to) == handed.end();
        };
        for (auto stale = std::ranges::find_if(handed, hasNoFreshSource); stale != handed.end();
             stale = std::ranges::find_if(handed, hasNoFreshSource))
            handed.erase(stale);
        for (const Carry& carry : m_region.carries) {
            if (std::ranges::find(handed, carry) == handed.end()) firstValue(carry.to).throughout = true;
        }
    }

    void addCopy(Node copy) {
        std::map<Origin, ValueId> names;
        for (const Carry& carry : m_graph.handed) {
            names[carry.to] = m_graph.valueOf(m_model, carry.from, copy - 1);
            m_graph.values[names[carry.to]].handed = true;
        }
        for (const ValueId id : IdRange<ValueId>(m_graph.names.front().size())) {
            Value value = m_graph.values[id];
            if (names.contains(*value.origin)) continue;
            const bool once = value.isShared() || value.throughout || (value.bound && value.kind != Kind::Own);
            value.copy = copy;
            value.handed = false;
            names[*value.origin] = once ? id : m_graph.values.append(value);
        }
        m_graph.names.push_back(std::move(names));
    }

    void markExports(Node copy) {
        const auto mark = [&](TensorId tensor) {
            m_graph.values[m_graph.valueOf(m_model, tensor, copy)].exported = true;
        };
        for (const Carry& carry : m_region.carries) mark(carry.from);
        // The test sees a target's next value, which is its source's.
        for (const TensorId tested : m_region.condition) {
            if (!isTarget(m_model.ownerOf(tested))) mark(tested);
        }
        for (const auto& [origin, id] : m_graph.names[copy]) {
            Value& value = m_graph.values[id];
            if (value.kind == Kind::Result || value.kind == Kind::Invariant) value.exported = true;
        }
    }

    const Model& m_model;
    const Document& m_document;
    Node m_copies;
    Region m_region;
    Graph m_graph;
    std::set<TensorId> m_written;
};

}  // namespace

Graph buildGraph(const Model& model, std::optional<Scope> scope, Node copies) {
    return GraphBuilder(model, scope, kernelsIn(model, scope), copies).build();
}

}  // namespace stowage::ccv
