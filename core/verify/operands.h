#pragma once

#include "core/verify/symbolic_memory.h"

namespace stowage {

// One operand of an op, as a tensor of the user's document and as a tensor of the lowered graph.
struct OperandName {
    TensorId original{};
    TensorId lowered{};
};

std::vector<OperandName> paired(std::span<const TensorId> original, std::span<const TensorId> lowered);

// Finds a tensor's bytes in both memories of a symbolic run.
class Operands {
public:
    Operands(const Problem& problem, const Plan& plan);

    TensorId ownerOf(TensorId original) const { return m_originalAliases[original].owner; }
    bool isZeroed(TensorId original) const { return m_zeroed[ownerOf(original)]; }

    SymbolicMemory::Operand operator()(OperandName operandName) const;

    // Returns the tensor that owns the operand's bytes.
    OperandName whole(OperandName operandName) const {
        return {ownerOf(operandName.original), m_aliases[operandName.lowered].owner};
    }

    std::optional<Placement> placeOf(Origin lowered) const;

    // An unrolled loop leaves its result in whichever copy it stopped, and the runtime switches a pointer.
    void redirect(TensorId lowered, std::optional<Placement> place) { m_redirected[lowered] = place; }
    void endRedirection(TensorId lowered) { m_redirected.erase(lowered); }

private:
    const Problem& m_problem;
    const Plan& m_plan;
    Aliases m_originalAliases;
    Aliases m_aliases;
    IdVector<TensorId, bool> m_zeroed;  // This and m_exempt are indexed by the owner in the user's document.
    IdVector<TensorId, bool> m_exempt;
    std::map<TensorId, std::optional<Placement>> m_redirected;
};

}  // namespace stowage
