#include "core/plan/ccv/inner_buffers.h"

#include "core/model/nesting.h"

namespace stowage::ccv {
namespace {

// The outer tensors that lie in an inner buffer.
struct Contents {
    bool shared = false;
    std::optional<TensorId> input;  // The input and the output are of the first copy, and at offset 0.
    std::optional<TensorId> output;
    std::vector<std::pair<TensorId, Bytes>> otherResults;  // Each comes with its offset.
};

IdVector<ArenaId, Contents> contentsOf(const RegionPlan& plan) {
    IdVector<ArenaId, Contents> contents(plan.allocation.buffers.size());
    for (const ValueId id : plan.graph.values.ids()) {
        const Value& value = plan.graph.values[id];
        const auto at = plan.placementOf(id);
        if (!at || value.kind == Value::Kind::Local) continue;
        const TensorId tensor = *value.origin->tensor();
        Contents& buffer = contents[at->arena];
        const bool leads = value.copy == 0 && at->offset == 0;
        if (value.isShared()) buffer.shared = true;
        if (value.kind == Value::Kind::Carried && leads) buffer.input = tensor;
        if (value.kind != Value::Kind::Result) continue;
        if (leads && !buffer.output) {
            buffer.output = tensor;
        } else {
            buffer.otherResults.emplace_back(tensor, at->offset);
        }
    }
    return contents;
}

// Places the buffers of one loop or choice, in one copy of the graph around it.
class InnerBufferPlacer {
public:
    InnerBufferPlacer(const DocumentInfo& info, RegionPlan& plan, Node node)
        : m_info(info), m_graph(plan.graph), m_blocks(plan.blocks), m_node(node), m_buffers(plan.innerBuffers[node]) {}

    void markRotating(const RegionPlan& inner) {
        if (inner.graph.copies() == 1) return;
        for (const Contents& buffer : contentsOf(inner)) {
            if (!buffer.output) continue;
            // What must be found at a fixed place is copied there when the loop ends.
            const Value& value = m_graph.values[valueOf(*buffer.output)];
            const bool hasFixedPlace = m_graph.scope && (value.liveOut || value.alwaysLive);
            if (value.external || hasFixedPlace || m_info.owners[*buffer.output].mustBeOverwritten) continue;
            m_buffers.rotating.insert(*buffer.output);
            Block& block = m_blocks.of(valueOf(*buffer.output));
            block.rotates = true;
            const auto isInTheWay = [&](auto result) { return result != std::pair(*buffer.output, Bytes{0}); };
            if (std::ranges::any_of(buffer.otherResults, isInTheWay)) block.isProtected = true;
        }
    }

    void place(const RegionPlan& inner) {
        const IdVector<ArenaId, Contents> contents = contentsOf(inner);
        auto& holders = m_buffers.holders.emplace_back(contents.size());
        std::vector<ValueId> spare = m_scratch;
        for (const ArenaId id : contents.ids()) {
            if (contents[id].shared) continue;
            const Arena& buffer = inner.allocation.buffers[id];
            holders[id] = operandToHold(contents[id], inner.graph.copies() > 1);
            if (!holders[id]) holders[id] = takeScratch(buffer, spare);
            Block& block = m_blocks.of(*holders[id]);
            block.size = std::max(block.size, buffer.size);
            block.pageLocked = block.pageLocked || buffer.pageLocked;
            block.writes.add(m_graph.order, m_node);
        }
        for (const ArenaId id : contents.ids()) {
            for (const auto& [result, offset] : contents[id].otherResults) {
                if (!m_buffers.rotating.contains(result)) continue;
                const std::vector<Node> tails = m_blocks.of(valueOf(result)).life.tails;
                for (const Node tail : tails) m_blocks.of(*holders[id]).life.add(m_graph.order, tail);
            }
        }
    }

private:
    ValueId valueOf(TensorId named) const { return m_graph.valueOf(m_info, named, m_graph.copyOf(m_node)); }

    std::optional<ValueId> operandToHold(const Contents& buffer, bool unrolled) {
        const bool byInput = buffer.input && mayOverwrite(*buffer.input);
        const bool byOutput = buffer.output && (unrolled ? m_buffers.rotating.contains(*buffer.output)
                                                         : !m_graph.values[valueOf(*buffer.output)].external);
        if (!byOutput) return byInput ? std::optional(valueOf(*buffer.input)) : std::nullopt;
        const ValueId output = valueOf(*buffer.output);
        if (byInput && m_info.haveOneShape(*buffer.input, *buffer.output) &&
            m_blocks.of(output).life.startsAt(m_node)) {
            const Blocks::Position position = m_blocks.positionOf(valueOf(*buffer.input));
            if (mayMove(m_graph, m_blocks, output, position)) m_blocks.fold(m_graph.order, output, position);
        }
        return output;
    }

    bool mayOverwrite(TensorId input) const {
        const ValueId value = valueOf(input);
        const Blocks::Position position = m_blocks.positionOf(value);
        const auto isNeighbour = [&](TensorId other) {
            return valueOf(other) != value && m_blocks.positionOf(valueOf(other)).block == position.block;
        };
        return !m_graph.values[value].external && position.offset == 0 &&
               !overwriteObstacle(m_graph, m_blocks, m_node, value) &&
               std::ranges::none_of(m_graph.kernelAt(m_node).reads, isNeighbour);
    }

    // Takes the first spare scratch of an earlier branch that is large enough, or else the largest, or else makes one.
    ValueId takeScratch(const Arena& buffer, std::vector<ValueId>& spare) {
        const auto usefulSize = [&](ValueId id) {
            return m_graph.values[id].pool == buffer.pool ? std::min(m_blocks.of(id).size, buffer.size) : -1;
        };
        const auto best = std::ranges::max_element(spare, {}, usefulSize);
        if (best != spare.end() && usefulSize(*best) >= 0) {
            const ValueId taken = *best;
            spare.erase(best);
            return taken;
        }
        m_blocks.addScratch(m_node);
        m_scratch.push_back(m_graph.values.append({.copy = m_graph.copyOf(m_node), .pool = buffer.pool}));
        return m_scratch.back();
    }

    const DocumentInfo& m_info;
    Graph& m_graph;
    Blocks& m_blocks;
    Node m_node;
    InnerBuffers& m_buffers;
    std::vector<ValueId> m_scratch;
};

void forEachInnerPlan(const DocumentInfo& info, const RegionPlans& inner, RegionPlan& plan,
                      void (InnerBufferPlacer::*visit)(const RegionPlan&)) {
    for (Node node = 0; node < plan.graph.order.size(); ++node) {
        const std::vector<Scope> scopes = scopesOf(info.document, plan.graph.kernelAt(node).ops.front());
        if (scopes.empty()) continue;
        InnerBufferPlacer placer(info, plan, node);
        for (const Scope scope : scopes) (placer.*visit)(inner.at(scope));
    }
}

}  // namespace

void markRotatingResults(const DocumentInfo& info, const RegionPlans& inner, RegionPlan& plan) {
    forEachInnerPlan(info, inner, plan, &InnerBufferPlacer::markRotating);
}

void placeInnerBuffers(const DocumentInfo& info, const RegionPlans& inner, RegionPlan& plan) {
    forEachInnerPlan(info, inner, plan, &InnerBufferPlacer::place);
}

}  // namespace stowage::ccv
