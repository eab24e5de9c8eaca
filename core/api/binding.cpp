#include "core/api/binding.h"

#include "core/model/nesting.h"
#include "core/model/validate.h"

namespace stowage {

Binding::Binding(std::shared_ptr<const Solution> solution)
    : m_solution(std::move(solution)),
      m_problem(m_solution->problem()),
      m_names(TensorNames::filled(m_problem.document.tensors)),
      m_current(m_problem.document),
      m_aliases(*resolveViews(m_current)) {}

Result<TensorId> Binding::findUsed(std::string_view name) const {
    const auto id = m_names.find(name);
    if (!id) return fail("there is no tensor {}", inQuotes(name));
    const auto isNamed = [&](const Op& op) {
        bool named = false;
        forEachNamedTensor(op,
                           [&](TensorId tensor) { named = named || tensor == *id || m_aliases[tensor].owner == *id; });
        return named;
    };
    if (capabilitiesOf(m_current).hasDataFlow && !m_current.ops.any(isNamed))
        return fail("no op uses {}, so it does not exist at run time", inQuotes(name));
    return *id;
}

// The result of a view op that shares its input's bytes is never copied, so it goes wherever they go.
Alias Binding::aliasOf(TensorId tensor) const {
    Alias alias = m_aliases[tensor];
    while (!m_problem.reuse.empty() && m_problem.reuse[alias.owner].kind == ReuseNote::Kind::View) {
        const Alias above = m_aliases[m_problem.graph.originalOf(*m_problem.reuse[alias.owner].input)];
        alias = {above.owner, above.offset + alias.offset};
    }
    return alias;
}

Result<Binding::Address> Binding::locate(std::string_view tensor) const {
    return findUsed(tensor).and_then([&](TensorId id) -> Result<Address> {
        const Alias alias = aliasOf(id);
        if (const auto bound = m_bound.find(alias.owner); bound != m_bound.end())
            return Address{.offset = bound->second.first + alias.offset};
        const auto item = findItem(m_problem, alias.owner);
        if (!item) return fail("{} is not in the plan, and has not been bound", inQuotes(tensor));
        const Placement at = m_solution->placementOf(*item);
        return Address{at.arena, static_cast<std::uint64_t>(at.offset + alias.offset)};
    });
}

Status Binding::bind(std::string_view tensor, std::uint64_t address, Bytes size) {
    return findUsed(tensor).and_then([&](TensorId id) -> Status {
        const TensorId owner = aliasOf(id).owner;
        const Tensor& base = m_current.tensors[owner];
        const auto carriesToIt = [&](const Op& op) {
            return op.control == Control::Loop && std::ranges::count(op.regions.front().carries, owner, &Carry::to) > 0;
        };
        if (m_current.ops.any(carriesToIt))
            return fail("{} is a loop's carry target, and cannot be bound", inQuotes(base.name));
        if (size < sizeOf(base))
            return fail("{} needs {}, but the memory has {}", inQuotes(base.name), formatExactBytes(*sizeOf(base)),
                        formatExactBytes(size));
        m_bound[owner] = {address, size};
        return {};
    });
}

Status Binding::checkFits(const Document& resized, const Aliases& aliases, TensorId id) const {
    const Tensor& original = m_problem.document.tensors[id];
    const Tensor& tensor = resized.tensors[id];
    if (tensor.name != original.name || tensor.details->viewOf != original.details->viewOf)
        return fail("the graph is another");
    const auto size = sizeOf(tensor);
    if (!size) return sizeOf(original) ? fail("its size is unknown") : Status{};
    std::optional<Bytes> room;
    if (!tensor.details->viewOf && findItem(m_problem, id))
        room = alignUp(*sizeOf(original), m_problem.document.options.alignmentInForce());
    if (const auto bound = m_bound.find(id); bound != m_bound.end())
        room = std::min(bound->second.second, room.value_or(maxBytes));
    if (room && *size > *room)
        return fail("it now needs {}, and has {}", formatExactBytes(*size), formatExactBytes(*room));
    if (m_problem.reuse.empty() || !m_problem.reuse[id].shares()) return {};
    const TensorId input = *m_problem.reuse[id].input;
    if (sizeOf(resized.tensors[input]) == size && aliases[input] == m_aliases[input]) return {};
    return fail("it no longer matches {}, whose bytes it shares", inQuotes(resized.tensors[input].name));
}

Status Binding::reinit(const Document& resized) {
    if (hasControlFlow(m_current)) return fail("a plan with loops or choices cannot be kept for new shapes");
    if (resized.tensors.size() != m_current.tensors.size() || resized.ops != m_current.ops)
        return fail("the graph is another");
    auto aliases = resolveViews(resized);
    if (!aliases) return fail(aliases.error());
    for (const TensorId id : resized.tensors.ids()) {
        if (auto fits = checkFits(resized, *aliases, id); !fits) return failAt(resized.tensors[id], fits.error());
    }
    m_current = resized;
    m_aliases = std::move(*aliases);
    return {};
}

}  // namespace stowage
