#pragma once

#include "core/verify/symbolic_memory.h"

namespace stowage {

// A tensor as the user's document names it, and what stands for it at one point of the problem's own document.
struct Naming {
    TensorId source{};
    TensorId laidOut{};
};

std::vector<Naming> paired(std::span<const TensorId> source, std::span<const TensorId> laidOut);

// Finds a tensor's bytes in both memories of a symbolic run.
class Operands {
public:
    Operands(const Problem& problem, const Plan& plan);

    TensorId ownerOf(TensorId source) const { return m_sourceHosts[source].owner; }
    bool isZeroed(TensorId source) const { return m_zeroed[ownerOf(source)]; }

    SymbolicMemory::Operand operator()(Naming naming) const;

    // All the bytes that a view lies in.
    Naming whole(Naming naming) const { return {ownerOf(naming.source), m_hosts[naming.laidOut].owner}; }

    std::optional<Placement> placeOf(Origin laidOut) const;

    // An unrolled loop leaves its result in whichever copy it stopped, and the runtime switches a pointer.
    void redirect(TensorId laidOut, std::optional<Placement> place) { m_redirected[laidOut] = place; }
    void endRedirection(TensorId laidOut) { m_redirected.erase(laidOut); }

private:
    const Problem& m_problem;
    const Plan& m_plan;
    Hosts m_sourceHosts;
    Hosts m_hosts;
    IdVector<TensorId, bool> m_zeroed;  // These two are by the owner in the user's document.
    IdVector<TensorId, bool> m_exempt;
    std::map<TensorId, std::optional<Placement>> m_redirected;
};

}  // namespace stowage
