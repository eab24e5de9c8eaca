#include "core/verify/operands.h"

namespace stowage {

std::vector<Naming> paired(std::span<const TensorId> source, std::span<const TensorId> laidOut) {
    std::vector<Naming> namings(source.size());
    std::ranges::transform(source, laidOut, namings.begin(), [](TensorId a, TensorId b) { return Naming{a, b}; });
    return namings;
}

Operands::Operands(const Problem& problem, const Plan& plan)
    : m_problem(problem),
      m_plan(plan),
      m_sourceHosts(*resolveViews(problem.source)),
      m_hosts(*resolveViews(problem.document)),
      m_zeroed(m_sourceHosts.size()),
      m_exempt(m_sourceHosts.size()) {
    for (const TensorId id : m_sourceHosts.ids()) {
        if (problem.source.tensors[id].details->zeroed) m_zeroed[ownerOf(id)] = true;
    }
    for (const Item& item : problem.items) {
        if (item.whatIf) m_exempt[ownerOf(*sourceOf(problem, item.origin).tensor())] = true;
    }
}

std::optional<Placement> Operands::placeOf(Origin laidOut) const {
    const auto item = findItem(m_problem, laidOut);
    return item ? std::optional(m_plan.placementOf(m_problem.items[*item])) : std::nullopt;
}

SymbolicMemory::Operand Operands::operator()(Naming naming) const {
    SymbolicMemory::Operand operand{m_sourceHosts[naming.source],
                                    sizeOf(m_problem.source.tensors[naming.source]).value_or(0)};
    if (m_exempt[operand.own.owner] || operand.size == 0) return operand;
    operand.place = placeOf(naming.laidOut);
    const Host host = m_hosts[naming.laidOut];
    if (const auto moved = m_redirected.find(host.owner); moved != m_redirected.end() && moved->second)
        operand.place = {moved->second->arena, moved->second->offset + host.offset};
    return operand;
}

}  // namespace stowage
