#include "core/plan/ccv/blocks.h"

#include "core/model/nesting.h"

namespace stowage::ccv {

Blocks::Blocks(const Model& model, const Graph& graph) {
    for (const ValueId id : graph.values.ids()) {
        const Value& value = graph.values[id];
        m_blocks.append({.size = value.size, .guarded = value.exported || value.throughout || value.handed});
        m_sites.append({.block = id});
    }
    for (Node node = 0; node < graph.order.size(); ++node) touchOperands(model, graph, node);
    for (const ValueId id : graph.values.ids()) {
        if (!graph.values[id].bound) keepAlive(graph, id);
    }
    if (graph.scope) keepHandedOn(model, graph);
}

void Blocks::touchOperands(const Model& model, const Graph& graph, Node node) {
    const Kernel& kernel = graph.kernelAt(node);
    const Node copy = graph.copyOf(node);
    const bool transfers =
        std::ranges::any_of(kernel.ops, [&](OpId op) { return model.document.ops[op].type == "Transfer"; });
    const auto touch = [&](TensorId named) -> Block& {
        const ValueId id = graph.valueOf(model, named, copy);
        Block& block = m_blocks[id];
        block.touches.add(graph.order, node);
        if (transfers && named == model.ownerOf(named) && graph.values[id].pool == defaultPool) block.pageLocked = true;
        return block;
    };
    for (const TensorId read : kernel.reads) touch(read);
    for (const TensorId written : kernel.writes) touch(written).writes.add(graph.order, node);
    for (const OpId op : kernel.ops) {
        const auto workspace = graph.names[copy].find(Origin::workspaceOf(op));
        if (workspace != graph.names[copy].end()) m_blocks[workspace->second].touches.add(graph.order, node);
    }
}

void Blocks::keepAlive(const Graph& graph, ValueId id) {
    const Value& value = graph.values[id];
    const Order& order = graph.order;
    Touches& touches = m_blocks[id].touches;
    if (value.throughout) {
        touches = {order.sources(0), order.sinks(graph.copies() - 1)};
    } else if (touches.tails.empty()) {
        touches = {order.sources(value.copy), order.sources(value.copy)};
    } else if (value.given) {
        touches.reachBack(order, order.sources(0));
    }
    if (value.exported) touches.reachForward(order, order.sinks(value.isShared() ? graph.copies() - 1 : value.copy));
}

void Blocks::keepHandedOn(const Model& model, const Graph& graph) {
    for (Node copy = 0; copy < graph.copies(); ++copy) {
        for (const Carry& carry : regionOf(model.document, *graph.scope).carries) {
            const ValueId source = graph.valueOf(model, carry.from, copy);
            if (!graph.values[source].bound)
                m_blocks[source].touches.reachForward(graph.order, graph.order.sinks(copy));
        }
    }
    for (const Carry& carry : graph.handed)
        m_blocks[graph.valueOf(model, carry.from, graph.copies() - 1)].onlyFoldsInto =
            graph.valueOf(model, carry.to, 0);
}

Blocks::Site Blocks::siteOf(ValueId value) const {
    Site site = m_sites[value];
    for (Site above = m_sites[site.block]; above.block != site.block; above = m_sites[site.block])
        site = {above.block, above.offset + site.offset};
    return site;
}

void Blocks::fold(const Order& order, ValueId value, Site into) {
    const Block& moved = m_blocks[value];
    Block& block = m_blocks[into.block];
    block.touches.add(order, moved.touches);
    block.writes.add(order, moved.writes);

    block.guarded = block.guarded || moved.guarded;
    block.rotates = block.rotates || moved.rotates;
    block.pageLocked = block.pageLocked || moved.pageLocked;
    m_sites[value] = into;
}

void Blocks::addScratch(Node node) {
    m_sites.append({.block = m_blocks.append({.touches = {{node}, {node}}})});
}

}  // namespace stowage::ccv
