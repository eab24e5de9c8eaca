#include "core/plan/ccv/region_plan.h"

#include "core/model/nesting.h"
#include "core/plan/ccv/inner_buffers.h"

namespace stowage::ccv {
namespace {

Result<RegionPlan> formBlocks(const DocumentInfo& info, const RegionPlans& inner, std::optional<Scope> scope,
                              Node copies) {
    Graph graph = buildGraph(info, scope, copies);
    Blocks blocks(info, graph);
    RegionPlan plan{.graph = std::move(graph), .blocks = std::move(blocks)};
    markRotatingResults(info, inner, plan);
    auto notes = foldResults(info, plan.graph, plan.blocks);
    if (!notes) return fail(notes.error());
    plan.notes = std::move(*notes);
    placeInnerBuffers(info, inner, plan);
    return plan;
}

// Makes companions of the two ends of each carry that allows it. Returns how many more copies the others need.
Node pairCarries(const DocumentInfo& info, RegionPlan& plan) {
    const Graph& graph = plan.graph;
    Node unroll = 0;
    for (const Carry& carry : graph.zeroCopyCarries) {
        const ValueId source = plan.blocks.positionOf(graph.valueOf(info, carry.from, graph.copies() - 1)).block;
        const ValueId target = graph.valueOf(info, carry.to, 0);
        if (source == target) continue;
        if (distanceBetween(graph.order, plan.blocks.of(target).life, plan.blocks.of(source).life) > 0) {
            plan.blocks.of(target).companion = source;
            continue;
        }
        Node needed = 0;
        for (auto link = std::ranges::find(graph.zeroCopyCarries, carry); link != graph.zeroCopyCarries.end();
             link = std::ranges::find(graph.zeroCopyCarries, link->from, &Carry::to))
            ++needed;
        unroll = std::max(unroll, needed);
    }
    return unroll;
}

// Keeps each copy's results alive to the end of that copy, since the loop may stop there.
void keepResults(RegionPlan& plan) {
    const Graph& graph = plan.graph;
    for (const ValueId id : graph.values.ids()) {
        const Value& value = graph.values[id];
        if (value.kind != Value::Kind::Result || value.external || plan.blocks.positionOf(id).block != id) continue;
        for (const Node sink : graph.order.sinks(value.copy)) plan.blocks.of(id).life.add(graph.order, sink);
    }
}

Status allocateBlocks(RegionPlan& plan, const std::stop_token& stop) {
    const auto& values = plan.graph.values;
    IdVector<RequestId, Request> requests;
    plan.requests.resize(values.size());
    for (const ValueId id : values.ids()) {
        const Block& block = plan.blocks.of(id);
        if (!values[id].external && plan.blocks.positionOf(id).block == id && block.size > 0)
            plan.requests[id] = requests.append({block.size, values[id].pool, block.life, block.pageLocked});
    }
    for (const ValueId id : values.ids()) {
        const auto companion = plan.blocks.of(id).companion;
        if (plan.requests[id] && companion) requests[*plan.requests[id]].companion = plan.requests[*companion];
    }
    return allocate(requests, plan.graph.order, stop).map([&](Allocation done) { plan.allocation = std::move(done); });
}

// Adds the plans of a region and of all the regions inside it to `plans`. Returns the number of ops after unrolling.
Result<std::size_t> planRegion(const DocumentInfo& info, std::optional<Scope> scope, RegionPlans& plans,
                               const std::stop_token& stop) {
    std::size_t ops = 0;
    for (const OpId op : opsIn(info.document, scope)) {
        ++ops;
        for (const Scope inner : scopesOf(info.document, op)) {
            const auto innerOps = planRegion(info, inner, plans, stop);
            if (!innerOps) return innerOps;
            ops += *innerOps;
        }
    }
    auto region = formBlocks(info, plans, scope, 1);
    if (!region) return fail(region.error());
    const auto copies = static_cast<std::size_t>(1 + pairCarries(info, *region));
    if (ops * copies > mostOps || region->graph.values.size() * copies > mostTensors + mostOps)
        return fail("with its loops unrolled, the graph is beyond ccv's limit of {} and {}", counted(mostOps, "op"),
                    counted(mostTensors, "tensor"));
    if (copies > 1) {
        region = formBlocks(info, plans, scope, static_cast<Node>(copies));
        if (!region) return fail(region.error());
        pairCarries(info, *region);
    }
    if (scope && info.document.ops[scope->op].control == Control::Loop) keepResults(*region);
    if (auto done = allocateBlocks(*region, stop); !done) return fail(done.error());
    plans.emplace(scope, std::move(*region));
    return ops * copies;
}

}  // namespace

std::optional<Placement> RegionPlan::placementOf(ValueId value) const {
    const auto [block, offset] = blocks.positionOf(value);
    if (!requests[block]) return std::nullopt;
    const Placement at = allocation.placements[*requests[block]];
    return Placement{at.arena, at.offset + offset};
}

Result<RegionPlans> planRegions(const DocumentInfo& info, const std::stop_token& stop) {
    RegionPlans plans;
    return planRegion(info, std::nullopt, plans, stop).map([&](std::size_t /*ops*/) { return std::move(plans); });
}

}  // namespace stowage::ccv
