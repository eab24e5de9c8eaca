#include "core/verify/operands.h"

namespace stowage {

std::vector<OperandName> paired(std::span<const TensorId> source, std::span<const TensorId> lowered) {
    std::vector<OperandName> namings(source.size());
    std::ranges::transform(source, lowered, namings.begin(), [](TensorId a, TensorId b) { return OperandName{a, b}; });
    return namings;
}

Operands::Operands(const Problem& problem, const Plan& plan)
    : m_problem(problem),
      m_plan(plan),
      m_sourceAliases(*resolveViews(problem.document)),
      m_aliases(*resolveViews(problem.graph)),
      m_zeroed(m_sourceAliases.size()),
      m_exempt(m_sourceAliases.size()) {
    for (const TensorId id : m_sourceAliases.ids()) {
        if (problem.document.tensors[id].details->zeroed) m_zeroed[ownerOf(id)] = true;
    }
    for (const Item& item : problem.items) {
        if (item.whatIf) m_exempt[ownerOf(*originalOf(problem, item.origin).tensor())] = true;
    }
}

std::optional<Placement> Operands::placeOf(Origin lowered) const {
    const auto item = findItem(m_problem, lowered);
    return item ? std::optional(m_plan.placementOf(m_problem.items[*item])) : std::nullopt;
}

SymbolicMemory::Operand Operands::operator()(OperandName naming) const {
    SymbolicMemory::Operand operand{m_sourceAliases[naming.source],
                                    sizeOf(m_problem.document.tensors[naming.source]).value_or(0)};
    if (m_exempt[operand.own.owner] || operand.size == 0) return operand;
    operand.place = placeOf(naming.lowered);
    const Alias alias = m_aliases[naming.lowered];
    if (const auto moved = m_redirected.find(alias.owner); moved != m_redirected.end() && moved->second)
        operand.place = {moved->second->arena, moved->second->offset + alias.offset};
    return operand;
}

}  // namespace stowage
