#include "core/plan/ccv/blocks.h"

#include "core/model/nesting.h"

namespace stowage::ccv {

Blocks::Blocks(const DocumentInfo& info, const Graph& graph) {
    for (const ValueId id : graph.values.ids()) {
        const Value& value = graph.values[id];
        m_blocks.append({.size = value.size, .isProtected = value.liveOut || value.alwaysLive || value.carriedOn});
        m_positions.append({.block = id});
    }
    for (Node node = 0; node < graph.order.size(); ++node) addUses(info, graph, node);
    for (const ValueId id : graph.values.ids()) {
        if (!graph.values[id].external) keepAlive(graph, id);
    }
    if (graph.scope) keepCarriesAlive(info, graph);
}

void Blocks::addUses(const DocumentInfo& info, const Graph& graph, Node node) {
    const Kernel& kernel = graph.kernelAt(node);
    const Node copy = graph.copyOf(node);
    const auto isTransfer = [&](OpId op) { return info.document.ops[op].type == "Transfer"; };
    const bool transfers = std::ranges::any_of(kernel.ops, isTransfer);
    const auto use = [&](TensorId named) -> Block& {
        const ValueId id = graph.valueOf(info, named, copy);
        Block& block = m_blocks[id];
        block.life.add(graph.order, node);
        if (transfers && named == info.ownerOf(named) && graph.values[id].pool == defaultPool) block.pageLocked = true;
        return block;
    };
    for (const TensorId read : kernel.reads) use(read);
    for (const TensorId written : kernel.writes) use(written).writes.add(graph.order, node);
    for (const OpId op : kernel.ops) {
        const auto workspace = graph.valueIds[copy].find(Origin::workspaceOf(op));
        if (workspace != graph.valueIds[copy].end()) m_blocks[workspace->second].life.add(graph.order, node);
    }
}

void Blocks::keepAlive(const Graph& graph, ValueId id) {
    const Value& value = graph.values[id];
    const PartialOrder& order = graph.order;
    LiveRange& life = m_blocks[id].life;
    if (value.alwaysLive) {
        life = {order.sources(0), order.sinks(graph.copies() - 1)};
    } else if (life.tails.empty()) {
        life = {order.sources(value.copy), order.sources(value.copy)};
    } else if (value.liveIn) {
        life.extendToSources(order, order.sources(0));
    }
    const Node lastCopy = value.isShared() ? graph.copies() - 1 : value.copy;
    if (value.liveOut) life.extendToSinks(order, order.sinks(lastCopy));
}

void Blocks::keepCarriesAlive(const DocumentInfo& info, const Graph& graph) {
    for (Node copy = 0; copy < graph.copies(); ++copy) {
        for (const Carry& carry : regionOf(info.document, *graph.scope).carries) {
            const ValueId source = graph.valueOf(info, carry.from, copy);
            if (!graph.values[source].external)
                m_blocks[source].life.extendToSinks(graph.order, graph.order.sinks(copy));
        }
    }
    for (const Carry& carry : graph.zeroCopyCarries) {
        const ValueId lastSource = graph.valueOf(info, carry.from, graph.copies() - 1);
        m_blocks[lastSource].onlyFoldsInto = graph.valueOf(info, carry.to, 0);
    }
}

Blocks::Position Blocks::positionOf(ValueId value) const {
    Position position = m_positions[value];
    for (Position above = m_positions[position.block]; above.block != position.block;
         above = m_positions[position.block])
        position = {above.block, above.offset + position.offset};
    return position;
}

void Blocks::fold(const PartialOrder& order, ValueId value, Position into) {
    const Block& moved = m_blocks[value];
    Block& block = m_blocks[into.block];
    block.life.add(order, moved.life);
    block.writes.add(order, moved.writes);
    block.isProtected = block.isProtected || moved.isProtected;
    block.rotates = block.rotates || moved.rotates;
    block.pageLocked = block.pageLocked || moved.pageLocked;
    m_positions[value] = into;
}

void Blocks::addScratch(Node node) {
    const ValueId block = m_blocks.append({.life = {{node}, {node}}});
    m_positions.append({.block = block});
}

}  // namespace stowage::ccv
