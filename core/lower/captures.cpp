#include "core/lower/captures.h"

#include "core/model/nesting.h"

#include <set>

namespace stowage {
namespace {

Status validateCarries(const Document& document, const Region& region) {
    const auto name = [&](TensorId tensor) { return inQuotes(document.tensors[tensor].name); };
    std::map<TensorId, TensorId> sources;
    for (const auto& [from, to] : region.carries) {
        for (const TensorId end : {from, to}) {
            if (document.tensors[end].details->viewOf) return fail("{} is a view, so it cannot be carried", name(end));
        }
        if (!sources.emplace(to, from).second) return fail("two tensors are carried to {}", name(to));
    }
    std::map<TensorId, TensorId> reachedFrom;
    for (const Carry& carry : region.carries) {
        TensorId at = carry.to;
        while (sources.contains(at) && reachedFrom.emplace(at, carry.to).second) at = sources[at];
        if (sources.contains(at) && reachedFrom[at] == carry.to)
            return fail("the carries through {} form a cycle", name(at));
    }
    return {};
}

class OperandCapture {
public:
    OperandCapture(Document& document, const Aliases& aliases) : m_document(document), m_aliases(aliases) {}

    Status run() {
        hoistCallerTensors();
        // Going backwards handles an inner op before the op that contains it.
        for (std::size_t index = m_document.ops.size(); index-- > 0;) {
            const auto id = static_cast<OpId>(index);
            const Status done = validateScopes(id).and_then([&] { return capture(id); });
            if (!done) return fail(done.error().within("op " + inQuotes(m_document.ops[id].name)));
        }
        return {};
    }

private:
    TensorId ownerOf(TensorId tensor) const { return m_aliases[tensor].owner; }
    const std::optional<Scope>& scopeOf(TensorId tensor) const {
        return m_document.tensors[tensor].details->declaredIn;
    }

    void hoistCallerTensors() {
        m_firstWriters.resize(m_document.tensors.size());
        IdVector<TensorId, bool> carriedTo(m_document.tensors.size());
        for (const OpId id : m_document.ops.ids()) {
            for (const TensorId output : m_document.ops[id].outputs) {
                if (!m_firstWriters[ownerOf(output)]) m_firstWriters[ownerOf(output)] = id;
            }
            for (const Scope scope : scopesOf(m_document, id)) {
                for (const Carry& carry : regionOf(m_document, scope).carries)
                    carriedTo[carry.to] = carriedTo[carry.to] || scopeOf(carry.to) == scope;
            }
        }
        for (const TensorId id : m_document.tensors.ids()) {
            const TensorId ownerId = ownerOf(id);
            const Tensor& owner = m_document.tensors[ownerId];
            const bool madeInside = m_firstWriters[ownerId] || carriedTo[ownerId] || owner.details->zeroed;
            const auto declaredIn = madeInside && !owner.role ? owner.details->declaredIn : std::nullopt;
            if (declaredIn != scopeOf(id))
                m_document.tensors.edit(id).details.set(&TensorDetails::declaredIn, declaredIn);
        }
    }

    Status validateScopes(OpId id) const {
        std::optional<TensorId> outOfScope;
        const auto checkFrom = [&](Step step) {
            return [&, step](TensorId tensor) {
                if (scopeOf(tensor) && !spanOf(m_document, *scopeOf(tensor)).contains(step)) outOfScope = tensor;
            };
        };
        const Op& op = m_document.ops[id];
        std::ranges::for_each(op.inputs, checkFrom(stepOf(id)));
        std::ranges::for_each(op.outputs, checkFrom(stepOf(id)));
        for (const Region& region : op.regions) forEachBoundaryTensor(region, checkFrom(region.steps.first));
        if (!outOfScope) return {};
        return fail("it names {}, which exists only inside op {}", inQuotes(m_document.tensors[*outOfScope].name),
                    inQuotes(m_document.ops[scopeOf(*outOfScope)->op].name));
    }

    Status capture(OpId id) {
        if (m_document.ops[id].regions.empty()) return {};
        Op op = m_document.ops[id];
        std::vector<std::set<TensorId>> written;
        for (const Scope scope : scopesOf(m_document, id)) {
            if (auto valid = validateCarries(m_document, regionOf(m_document, scope)); !valid) return valid;
            written.push_back(captureRegion(scope, op));
        }
        for (const TensorId output : m_document.ops[id].outputs) {
            const auto writes = [&](const std::set<TensorId>& owners) { return owners.contains(ownerOf(output)); };
            if (std::ranges::none_of(written, writes) && m_firstWriters[ownerOf(output)] == id)
                return fail("no op inside it writes its output {}", inQuotes(m_document.tensors[output].name));
        }
        if (op != m_document.ops[id]) m_document.ops.edit(id) = std::move(op);
        return {};
    }

    // Adds to `op` the outer tensors that one region uses. Returns the owners of the tensors that the region writes.
    std::set<TensorId> captureRegion(Scope scope, Op& op) const {
        std::set<TensorId> written;
        std::set<TensorId> inputs(op.inputs.begin(), op.inputs.end());
        std::set<TensorId> outputs(op.outputs.begin(), op.outputs.end());
        const auto read = [&](TensorId tensor) {
            if (scopeOf(tensor) != scope && !written.contains(ownerOf(tensor)) && inputs.insert(tensor).second)
                op.inputs.push_back(tensor);
        };
        const Region& region = regionOf(m_document, scope);
        for (const Carry& carry : region.carries) read(carry.to);
        for (const OpId inner : opsIn(m_document, scope)) {
            std::ranges::for_each(m_document.ops[inner].inputs, read);
            for (const TensorId output : m_document.ops[inner].outputs) {
                written.insert(ownerOf(output));
                if (scopeOf(output) != scope && outputs.insert(ownerOf(output)).second)
                    op.outputs.push_back(ownerOf(output));
            }
        }
        forEachBoundaryTensor(region, read);
        return written;
    }

    Document& m_document;
    const Aliases& m_aliases;
    IdVector<TensorId, std::optional<OpId>> m_firstWriters;  // By owner.
};

}  // namespace

Status captureOperands(Document& document, const Aliases& aliases) {
    return hasControlFlow(document) ? OperandCapture(document, aliases).run() : Status{};
}

}  // namespace stowage
