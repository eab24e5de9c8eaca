#pragma once

#include "core/model/name_table.h"
#include "core/verify/solution.h"

namespace stowage {

// A plan in use: where each tensor is at run time, as shapes change and the caller lends memory of its own.
class Binding {
public:
    struct Address {
        std::optional<ArenaId> arena;  // This is empty for the caller's memory, and `offset` is then an address.
        std::uint64_t offset = 0;

        bool operator==(const Address&) const = default;
    };

    explicit Binding(std::shared_ptr<const Solution> solution);

    Result<Address> locate(std::string_view tensor) const;

    // Keeps the plan for the same graph with new shapes, if no tensor outgrows what it had in the original plan.
    // Otherwise nothing changes, and the caller must plan again. A graph with loops or choices is refused.
    Status reinit(const Document& resized);

    // Points a tensor and its views at the caller's memory. For a view, the memory is its base's.
    Status bind(std::string_view tensor, std::uint64_t address, Bytes size);
    void restore() { m_bound.clear(); }

private:
    Result<TensorId> findUsed(std::string_view name) const;
    Alias aliasOf(TensorId tensor) const;
    Status checkFits(const Document& resized, const Aliases& aliases, TensorId id) const;

    std::shared_ptr<const Solution> m_solution;
    const Problem& m_problem;
    TensorNames m_names;
    Document m_current;
    Aliases m_aliases;
    std::map<TensorId, std::pair<std::uint64_t, Bytes>> m_bound;  // An address and a size, by owner.
};

}  // namespace stowage
