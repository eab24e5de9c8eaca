#pragma once

#include "core/model/usage.h"
#include "core/model/views.h"
#include "core/model/options.h"

namespace stowage {

// Settles each tensor's lifetime from its own steps, the ops, its role and the io mode. The arguments must outlive it.
class LifetimeRules {
public:
    LifetimeRules(const TensorGraph& graph, const Usage& usage, const Aliases& aliases, IoMode io);

    // One more than the largest step that an op or a tensor names.
    Step stepCount() const { return m_stepCount; }

    // What the ops require. Nothing in an interval document, or for a tensor whose bytes no op touches.
    std::optional<Lifetime> needed(TensorId id) const;

    // What is planned. Fails if an op reads the tensor before any writes it, or if one given end passes the other.
    Result<Lifetime> inForce(TensorId id) const;

private:
    // How a tensor and all its views are used, taken together.
    struct Family {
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
    IdVector<TensorId, Family> m_families;  // By owner. Empty without ops.
    std::map<TensorId, Lifetime> m_held;    // The steps of the loops and choices that name a tensor.
};

}  // namespace stowage
