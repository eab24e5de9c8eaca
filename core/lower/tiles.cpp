#include "core/lower/tiles.h"

#include "core/model/nesting.h"

#include <set>

namespace stowage {
namespace {

// Marks the tensors that must be in memory, even if only their own group reads them.
IdVector<TensorId, bool> addressedTensors(const LoweredGraph& graph, const Aliases& aliases) {
    IdVector<TensorId, bool> addressed(graph.tensors.size());
    for (const TensorId id : graph.tensors.ids()) {
        const Tensor& tensor = graph.tensors[id];
        if (tensor.role || tensor.pin || tensor.first || tensor.last || tensor.details->zeroed ||
            aliases[id].owner != id)
            addressed[id] = addressed[aliases[id].owner] = true;
    }
    for (const Op& op : graph.ops) {
        for (const Region& region : op.regions)
            forEachBoundaryTensor(region, [&](TensorId id) { addressed[id] = true; });
    }
    for (const auto& [scope, results] : graph.regionResults) {
        for (const TensorId id : results) addressed[id] = true;
    }
    return addressed;
}

class TileAssigner {
public:
    TileAssigner(const LoweredGraph& graph, FusionGroup& group) : m_graph(graph), m_group(group) {
        for (Step step = group.steps.first; step <= group.steps.last; ++step) m_ops.push_back(opAt(graph, step));
    }

    void classify(const Usage& usage, const IdVector<TensorId, bool>& addressed) {
        std::set<TensorId> produced;
        for (std::size_t position = 0; position < m_ops.size(); ++position) {
            const Op& op = *m_ops[position];
            for (const TensorId input : op.inputs) {
                if (!produced.contains(input)) m_inputs.insert(input);
                m_lastReads[input] = position;
            }
            for (const TensorId result : op.outputs) {
                produced.insert(result);
                const auto readers = usage.readers(result);
                const bool escapes = addressed[result] || usage.writers(result).size() > 1 ||
                                     (!readers.empty() && !m_group.steps.covers(*usage.span(result)));
                if (escapes || m_inputs.contains(result) || fusionKindOf(op) == FusionKind::Output)
                    m_stored.insert(result);
            }
        }
        m_group.inputs.assign(m_inputs.begin(), m_inputs.end());
        for (const TensorId result : produced) {
            const bool passes = m_lastReads.contains(result) && !m_stored.contains(result);
            (passes ? m_group.intermediates : m_group.outputs).push_back(result);
        }
    }

    void share() {
        const std::map<TensorId, int> claims = countClaims();
        std::map<TensorId, TensorId>& tileOf = m_group.tileOf;
        for (const TensorId input : m_inputs) tileOf[input] = input;
        std::map<TensorId, std::size_t> busyUntil = m_lastReads;  // By tile.
        for (std::size_t position = 0; position < m_ops.size(); ++position) {
            const std::vector<TensorId> matches = matchesOf(*m_ops[position]);
            const auto free = std::ranges::find_if(matches, [&](TensorId match) {
                return claims.at(match) <= 1 && !m_stored.contains(match) && busyUntil[tileOf[match]] <= position;
            });
            for (const TensorId result : m_ops[position]->outputs) {
                tileOf[result] = free == matches.end() || m_stored.contains(result) ? result : tileOf[*free];
                busyUntil[tileOf[result]] = std::max(busyUntil[tileOf[result]], busyUntil[result]);
            }
        }
        for (const TensorId output : m_group.outputs) tileOf[output] = output;
        std::ranges::copy_if(m_group.intermediates, std::back_inserter(m_group.tiles),
                             [&](TensorId tensor) { return tileOf[tensor] == tensor; });
    }

private:
    // Returns the inputs whose tile could hold the op's result.
    std::vector<TensorId> matchesOf(const Op& op) const {
        std::vector<TensorId> matches;
        if (fusionKindOf(op) != FusionKind::Simple && fusionKindOf(op) != FusionKind::Output) return matches;
        const Tensor& result = m_graph.tensors[op.outputs.front()];
        std::ranges::copy_if(op.inputs, std::back_inserter(matches), [&](TensorId id) {
            const Tensor& input = m_graph.tensors[id];
            return input.details->shape == result.details->shape && input.details->dtype == result.details->dtype &&
                   (input.details->shape || sizeOf(input) == sizeOf(result));
        });
        return matches;
    }

    // Counts the ops that want each tensor's tile. A store counts only after an overwrite, when it needs the old value.
    std::map<TensorId, int> countClaims() const {
        std::map<TensorId, int> claims;
        for (const Op* op : m_ops) {
            for (const TensorId input : op->inputs) {
                if (m_inputs.contains(input)) claims[input] = 0;
            }
            for (const TensorId match : matchesOf(*op)) {
                int& count = claims[match];
                if (fusionKindOf(*op) == FusionKind::Simple || count > 0) ++count;
            }
        }
        return claims;
    }

    const LoweredGraph& m_graph;
    FusionGroup& m_group;
    std::vector<const Op*> m_ops;
    std::set<TensorId> m_inputs;
    std::set<TensorId> m_stored;  // Results that must reach memory.
    std::map<TensorId, std::size_t> m_lastReads;
};

}  // namespace

void assignTiles(const LoweredGraph& graph, const Usage& usage, const Aliases& aliases, std::span<FusionGroup> groups) {
    const IdVector<TensorId, bool> addressed = addressedTensors(graph, aliases);
    for (FusionGroup& group : groups) {
        TileAssigner tiler(graph, group);
        tiler.classify(usage, addressed);
        tiler.share();
    }
}

}  // namespace stowage
