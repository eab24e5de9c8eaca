#include "core/plan/ccv/hosting.h"

#include "core/model/nesting.h"

namespace stowage::ccv {
namespace {

// The outer tensors in an inner buffer.
struct Contents {
    bool shared = false;
    std::optional<TensorId> input;  // These two are of the first copy, and at the buffer's start.
    std::optional<TensorId> output;
    std::vector<std::pair<TensorId, Bytes>> otherResults;  // With their offsets.
};

IdVector<ArenaId, Contents> contentsOf(const RegionPlan& plan) {
    IdVector<ArenaId, Contents> contents(plan.allocation.buffers.size());
    for (const ValueId id : plan.graph.values.ids()) {
        const Value& value = plan.graph.values[id];
        const auto at = plan.placementOf(id);
        if (!at || value.kind == Value::Kind::Own) continue;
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

// One loop or choice in one copy of the graph around it.
class Hoster {
public:
    Hoster(const Model& model, RegionPlan& plan, Node node)
        : m_model(model), m_graph(plan.graph), m_blocks(plan.blocks), m_node(node), m_hosting(plan.hostings[node]) {}

    void markRotating(const RegionPlan& inner) {
        if (inner.graph.copies() == 1) return;
        for (const Contents& buffer : contentsOf(inner)) {
            if (!buffer.output) continue;
            // What must be found at a fixed place is copied there when the loop ends.
            const Value& value = m_graph.values[valueOf(*buffer.output)];
            const bool handedOn = m_graph.scope && (value.exported || value.throughout);
            if (value.bound || handedOn || m_model.families[*buffer.output].mustBeOverwritten) continue;
            m_hosting.rotating.insert(*buffer.output);
            Block& block = m_blocks.of(valueOf(*buffer.output));
            block.rotates = true;
            const auto isInTheWay = [&](auto result) { return result != std::pair(*buffer.output, Bytes{0}); };
            if (std::ranges::any_of(buffer.otherResults, isInTheWay)) block.guarded = true;
        }
    }

    void host(const RegionPlan& inner) {
        const IdVector<ArenaId, Contents> contents = contentsOf(inner);
        auto& outerValues = m_hosting.outerValues.emplace_back(contents.size());
        std::vector<ValueId> spare = m_scratch;
        for (const ArenaId id : contents.ids()) {
            if (contents[id].shared) continue;
            const Arena& buffer = inner.allocation.buffers[id];
            outerValues[id] = hostingOperand(contents[id], inner.graph.copies() > 1);
            if (!outerValues[id]) outerValues[id] = takeScratch(buffer, spare);
            Block& block = m_blocks.of(*outerValues[id]);
            block.size = std::max(block.size, buffer.size);
            block.pageLocked = block.pageLocked || buffer.pageLocked;
            block.writes.add(m_graph.order, m_node);
        }
        for (const ArenaId id : contents.ids()) {
            for (const auto& [result, offset] : contents[id].otherResults) {
                if (!m_hosting.rotating.contains(result)) continue;
                const std::vector<Node> tails = m_blocks.of(valueOf(result)).touches.tails;
                for (const Node tail : tails) m_blocks.of(*outerValues[id]).touches.add(m_graph.order, tail);
            }
        }
    }

private:
    ValueId valueOf(TensorId named) const { return m_graph.valueOf(m_model, named, m_graph.copyOf(m_node)); }

    std::optional<ValueId> hostingOperand(const Contents& buffer, bool unrolled) {
        const bool byInput = buffer.input && mayOverwrite(*buffer.input);
        const bool byOutput = buffer.output && (unrolled ? m_hosting.rotating.contains(*buffer.output)
                                                         : !m_graph.values[valueOf(*buffer.output)].bound);
        if (!byOutput) return byInput ? std::optional(valueOf(*buffer.input)) : std::nullopt;
        const ValueId output = valueOf(*buffer.output);
        if (byInput && m_model.haveOneShape(*buffer.input, *buffer.output) &&
            m_blocks.of(output).touches.startsAt(m_node)) {
            const Blocks::Site site = m_blocks.siteOf(valueOf(*buffer.input));
            if (mayMove(m_graph, m_blocks, output, site)) m_blocks.fold(m_graph.order, output, site);
        }
        return output;
    }

    bool mayOverwrite(TensorId input) const {
        const ValueId value = valueOf(input);
        const Blocks::Site site = m_blocks.siteOf(value);
        const auto isNeighbour = [&](TensorId other) {
            return valueOf(other) != value && m_blocks.siteOf(valueOf(other)).block == site.block;
        };
        return !m_graph.values[value].bound && site.offset == 0 &&
               !overwriteObstacle(m_graph, m_blocks, m_node, value) &&
               std::ranges::none_of(m_graph.kernelAt(m_node).reads, isNeighbour);
    }

    // The first that an earlier branch made and that is large enough; else the largest of them; else a new one.
    ValueId takeScratch(const Arena& buffer, std::vector<ValueId>& spare) {
        const auto usefulSize = [&](ValueId id) {
            return m_graph.values[id].pool == buffer.pool ? std::min(m_blocks.of(id).size, buffer.size) : -1;
        };
        if (const auto best = std::ranges::max_element(spare, {}, usefulSize);
            best != spare.end() && usefulSize(*best) >= 0) {
            const ValueId taken = *best;
            spare.erase(best);
            return taken;
        }
        m_blocks.addScratch(m_node);
        return m_scratch.emplace_back(m_graph.values.append({.copy = m_graph.copyOf(m_node), .pool = buffer.pool}));
    }

    const Model& m_model;
    Graph& m_graph;
    Blocks& m_blocks;
    Node m_node;
    Hosting& m_hosting;
    std::vector<ValueId> m_scratch;
};

void forEachInnerPlan(const Model& model, const RegionPlans& inner, RegionPlan& plan,
                      void (Hoster::*visit)(const RegionPlan&)) {
    for (Node node = 0; node < plan.graph.order.size(); ++node) {
        const std::vector<Scope> scopes = scopesOf(model.document, plan.graph.kernelAt(node).ops.front());
        if (scopes.empty()) continue;
        Hoster host(model, plan, node);
        for (const Scope scope : scopes) (host.*visit)(inner.at(scope));
    }
}

}  // namespace

void markRotatingResults(const Model& model, const RegionPlans& inner, RegionPlan& plan) {
    forEachInnerPlan(model, inner, plan, &Hoster::markRotating);
}

void hostInnerBuffers(const Model& model, const RegionPlans& inner, RegionPlan& plan) {
    forEachInnerPlan(model, inner, plan, &Hoster::host);
}

}  // namespace stowage::ccv
