#include "core/lower/lifetime_rules.h"

#include "core/model/nesting.h"

namespace stowage {

LifetimeRules::LifetimeRules(const TensorGraph& graph, const Usage& usage, const Aliases& aliases, IoMode io)
    : m_graph(graph), m_usage(usage), m_aliases(aliases), m_io(io), m_stepCount(static_cast<Step>(graph.ops.size())) {
    for (const Tensor& tensor : graph.tensors)
        m_stepCount = std::max({m_stepCount, tensor.first.value_or(-1) + 1, tensor.last.value_or(-1) + 1});
    if (graph.ops.empty()) return;
    m_aliasSets.resize(graph.tensors.size());
    for (const OpId id : graph.ops.ids()) {
        if (!graph.ops[id].regions.empty()) holdThroughout(id);
    }
    for (const TensorId id : graph.tensors.ids()) {
        AliasSet& aliasSet = m_aliasSets[aliases[id].owner];
        if (const auto span = usedDuring(id)) aliasSet.span = span->joined(aliasSet.span.value_or(*span));
        if (const auto writers = usage.writers(id); !writers.empty())
            aliasSet.firstWriter = std::min(writers.front(), aliasSet.firstWriter.value_or(writers.front()));
    }
}

void LifetimeRules::holdThroughout(OpId op) {
    const Lifetime steps = spanOf(m_graph, op);
    forEachNamedTensor(m_graph.ops[op], [&](TensorId id) {
        Lifetime& held = m_held.try_emplace(id, steps).first->second;
        held = held.joined(steps);
        // A carry target that the body declares gets its first value from the loop, and not from the caller.
        if (m_graph.tensors[id].details->declaredIn == Scope{op, 0}) {
            const auto& carries = m_graph.ops[op].regions.front().carries;
            if (std::ranges::find(carries, id, &Carry::to) != carries.end()) m_aliasSets[id].firstWriter = op;
        }
    });
}

std::optional<Lifetime> LifetimeRules::usedDuring(TensorId id) const {
    const auto span = m_usage.span(id);
    const auto held = m_held.find(id);
    return held == m_held.end() ? span : held->second.joined(span.value_or(held->second));
}

std::optional<Lifetime> LifetimeRules::needed(TensorId id) const {
    if (m_aliasSets.empty()) return std::nullopt;
    const Tensor& tensor = m_graph.tensors[id];
    const AliasSet& aliasSet = m_aliasSets[m_aliases[id].owner];
    std::optional<Lifetime> life = usedDuring(id);
    if (!life) life = aliasSet.span;
    if (!life) return std::nullopt;
    const bool zeroed = tensor.details->zeroed || m_graph.tensors[m_aliases[id].owner].details->zeroed;
    const bool declaredInside = tensor.details->declaredIn.has_value();
    const bool readFirst = !declaredInside && (!aliasSet.firstWriter || stepOf(*aliasSet.firstWriter) > life->first);
    const bool updatedInput = tensor.role == Role::Input && !m_usage.readers(id).empty() &&
                              stepOf(m_usage.readers(id).front()) == life->first;
    const bool partlyWrittenInput = tensor.role == Role::Input && m_usage.writers(id).empty();
    if (!zeroed && (readFirst || updatedInput || partlyWrittenInput)) life->first = 0;
    if (tensor.role == Role::Output) life->last = static_cast<Step>(m_graph.ops.size()) - 1;
    return life;
}

Result<Lifetime> LifetimeRules::inForce(TensorId id) const {
    const Tensor& tensor = m_graph.tensors[id];
    const Step end = std::max<Step>(m_stepCount - 1, 0);
    const bool isIo = tensor.role == Role::Input || tensor.role == Role::Output;
    if (isIo && m_io == IoMode::Kept) return Lifetime{0, end};

    if (const auto readers = m_usage.readers(id); !readers.empty() && !tensor.first) {
        const Tensor& owner = m_graph.tensors[m_aliases[id].owner];
        const auto writer = m_aliasSets[m_aliases[id].owner].firstWriter;
        const bool startsFilled =
            tensor.role == Role::Input || owner.role == Role::Input || tensor.details->zeroed || owner.details->zeroed;
        if (writer && *writer >= readers.front() && !startsFilled)
            return fail("op {} reads it before op {} writes it; ops must be listed in execution order, without cycles",
                        inQuotes(m_graph.ops[readers.front()].name), inQuotes(m_graph.ops[*writer].name));
    }

    const auto implied = needed(id);
    Lifetime life;
    life.first = tensor.first.value_or(implied ? implied->first : 0);
    life.last = tensor.last.value_or(implied ? implied->last : life.first);
    if (life.last == untilTheEnd || (!tensor.last && tensor.role == Role::Output)) life.last = end;
    if (life.last < life.first) return fail("the last step, {}, comes before the first, {}", life.last, life.first);
    return life;
}

}  // namespace stowage
