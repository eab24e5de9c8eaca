#include "core/verify/operands.h"

namespace stowage {

std::vector<OperandName> paired(std::span<const TensorId> original, std::span<const TensorId> lowered) {
    std::vector<OperandName> names(original.size());
    std::ranges::transform(original, lowered, names.begin(), [](TensorId a, TensorId b) { return OperandName{a, b}; });
    return names;
}

Operands::Operands(const Problem& problem, const Plan& plan)
    : m_problem(problem),
      m_plan(plan),
      m_originalAliases(*resolveViews(problem.document)),
      m_aliases(*resolveViews(problem.graph)),
      m_zeroed(m_originalAliases.size()),
      m_exempt(m_originalAliases.size()) {
    for (const TensorId id : m_originalAliases.ids()) {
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

SymbolicMemory::Operand Operands::operator()(OperandName operandName) const {
    SymbolicMemory::Operand operand{m_originalAliases[operandName.original],
                                    sizeOf(m_problem.document.tensors[operandName.original]).value_or(0)};
    if (m_exempt[operand.own.owner] || operand.size == 0) return operand;
    operand.place = placeOf(operandName.lowered);
    const Alias alias = m_aliases[operandName.lowered];
    if (const auto moved = m_redirected.find(alias.owner); moved != m_redirected.end() && moved->second)
        operand.place = {moved->second->arena, moved->second->offset + alias.offset};
    return operand;
}

}  // namespace stowage
