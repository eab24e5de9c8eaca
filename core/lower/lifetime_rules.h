#pragma once

#include "core/model/options.h"
#include "core/model/usage.h"
#include "core/model/views.h"

namespace stowage {

// Derives each tensor's lifetime from its own steps, the ops, its role and the io mode. The arguments must outlive
// this.
class LifetimeRules {
public:
    LifetimeRules(const TensorGraph& graph, const Usage& usage, const Aliases& aliases, IoMode io);

    // One more than the largest step that an op or a tensor names.
    Step stepCount() const { return m_stepCount; }

    // Returns the lifetime that the ops require. There is none without ops, or if no op touches the tensor's bytes.
    std::optional<Lifetime> needed(TensorId id) const;

    // Returns the lifetime to plan. Fails if an op reads the tensor before any writes it, or if it ends before it
    // begins.
    Result<Lifetime> inForce(TensorId id) const;

private:
    // How a tensor and all its views are used, taken together.
    struct AliasSet {
        std::optional<Lifetime> span;
        std::optional<OpId> firstWriter;
    };

    void holdThroughout(OpId op);
    std::optional<Lifetime> usedDuring(TensorId id) const;

    const TensorGraph& m_graph;
    const Usage& m_usage;
    const Aliases& m_aliases;
    IoMode m_io;
    Step m_stepCount;
    IdVector<TensorId, AliasSet> m_aliasSets;  // Indexed by the owner of the bytes. Empty without ops.
    std::map<TensorId, Lifetime> m_held;       // The steps of the loops and choices that name a tensor.
};

}  // namespace stowage
