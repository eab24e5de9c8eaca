#pragma once

#include "core/verify/symbolic_memory.h"

namespace stowage {

// A tensor as the user's document names it, and what stands for it at one point of the problem's own document.
struct OperandName {
    TensorId source{};
    TensorId lowered{};
};

std::vector<OperandName> paired(std::span<const TensorId> source, std::span<const TensorId> lowered);

// Finds a tensor's bytes in both memories of a symbolic run.
class Operands {
public:
    Operands(const Problem& problem, const Plan& plan);

    TensorId ownerOf(TensorId source) const { return m_sourceAliases[source].owner; }
    bool isZeroed(TensorId source) const { return m_zeroed[ownerOf(source)]; }

    SymbolicMemory::Operand operator()(OperandName naming) const;

    // All the bytes that a view lies in.
    OperandName whole(OperandName naming) const { return {ownerOf(naming.source), m_aliases[naming.lowered].owner}; }

    std::optional<Placement> placeOf(Origin lowered) const;

    // An unrolled loop leaves its result in whichever copy it stopped, and the runtime switches a pointer.
    void redirect(TensorId lowered, std::optional<Placement> place) { m_redirected[lowered] = place; }
    void endRedirection(TensorId lowered) { m_redirected.erase(lowered); }

private:
    const Problem& m_problem;
    const Plan& m_plan;
    Aliases m_sourceAliases;
    Aliases m_aliases;
    IdVector<TensorId, bool> m_zeroed;  // These two are by the owner in the user's document.
    IdVector<TensorId, bool> m_exempt;
    std::map<TensorId, std::optional<Placement>> m_redirected;
};

}  // namespace stowage
