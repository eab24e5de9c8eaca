#include "core/plan/ccv/region_plan.h"

#include "core/model/nesting.h"
#include "core/plan/ccv/hosting.h"

namespace stowage::ccv {
namespace {

Result<RegionPlan> formBlocks(const Model& model, const RegionPlans& inner, std::optional<Scope> scope, Node copies) {
    Graph graph = buildGraph(model, scope, copies);
    Blocks blocks(model, graph);
    RegionPlan plan{.graph = std::move(graph), .blocks = std::move(blocks)};
    markRotatingResults(model, inner, plan);
    auto notes = foldResults(model, plan.graph, plan.blocks);
    if (!notes) return fail(notes.error());
    plan.notes = std::move(*notes);
    hostInnerBuffers(model, inner, plan);
    return plan;
}

// Makes companions of the two ends of each carry that allows it. Returns how many more copies the others need.
Node pairCarries(const Model& model, RegionPlan& plan) {
    const Graph& graph = plan.graph;
    Node unroll = 0;
    for (const Carry& carry : graph.handed) {
        const ValueId source = plan.blocks.siteOf(graph.valueOf(model, carry.from, graph.copies() - 1)).block;
        const ValueId target = graph.valueOf(model, carry.to, 0);
        if (source == target) continue;
        if (hop(graph.order, plan.blocks.of(target).touches, plan.blocks.of(source).touches) > 0) {
            plan.blocks.of(target).companion = source;
            continue;
        }
        Node needed = 0;
        for (auto link = std::ranges::find(graph.handed, carry); link != graph.handed.end();
             link = std::ranges::find(graph.handed, link->from, &Carry::to))
            ++needed;
        unroll = std::max(unroll, needed);
    }
    return unroll;
}

// The loop may stop after any copy.
void keepResults(RegionPlan& plan) {
    const Graph& graph = plan.graph;
    for (const ValueId id : graph.values.ids()) {
        const Value& value = graph.values[id];
        if (value.kind != Value::Kind::Result || value.bound || plan.blocks.siteOf(id).block != id) continue;
        for (const Node sink : graph.order.sinks(value.copy)) plan.blocks.of(id).touches.add(graph.order, sink);
    }
}

Status allocateBlocks(RegionPlan& plan, const std::stop_token& stop) {
    const auto& values = plan.graph.values;
    IdVector<ClaimId, Claim> claims;
    plan.claims.resize(values.size());
    for (const ValueId id : values.ids()) {
        const Block& block = plan.blocks.of(id);
        if (!values[id].bound && plan.blocks.siteOf(id).block == id && block.size > 0)
            plan.claims[id] = claims.append({block.size, values[id].pool, block.touches, block.pageLocked});
    }
    for (const ValueId id : values.ids()) {
        const auto companion = plan.blocks.of(id).companion;
        if (plan.claims[id] && companion) claims[*plan.claims[id]].companion = plan.claims[*companion];
    }
    return allocate(claims, plan.graph.order, stop).map([&](Allocation done) { plan.allocation = std::move(done); });
}

class RegionPlanner {
public:
    RegionPlanner(const Model& model, std::stop_token stop) : m_model(model), m_stop(std::move(stop)) {}

    // Returns the number of ops after unrolling.
    Result<std::size_t> plan(std::optional<Scope> scope) {
        std::size_t ops = 0;
        for (const OpId op : opsIn(m_model.document, scope)) {
            ++ops;
            for (const Scope inner : scopesOf(m_model.document, op)) {
                const auto innerOps = plan(inner);
                if (!innerOps) return innerOps;
                ops += *innerOps;
            }
        }
        auto region = formBlocks(m_model, m_plans, scope, 1);
        if (!region) return fail(region.error());
        const auto copies = static_cast<std::size_t>(1 + pairCarries(m_model, *region));
        if (ops * copies > mostOps || region->graph.values.size() * copies > mostTensors + mostOps)
            return fail("with its loops unrolled, the graph is beyond ccv's limit of {} and {}", counted(mostOps, "op"),
                        counted(mostTensors, "tensor"));
        if (copies > 1) {
            region = formBlocks(m_model, m_plans, scope, static_cast<Node>(copies));
            if (!region) return fail(region.error());
            pairCarries(m_model, *region);
        }
        if (scope && m_model.document.ops[scope->op].control == Control::Loop) keepResults(*region);
        if (auto done = allocateBlocks(*region, m_stop); !done) return fail(done.error());
        m_plans.emplace(scope, std::move(*region));
        return ops * copies;
    }

    RegionPlans takePlans() { return std::move(m_plans); }

private:
    const Model& m_model;
    std::stop_token m_stop;
    RegionPlans m_plans;
};

}  // namespace

std::optional<Placement> RegionPlan::placementOf(ValueId value) const {
    const auto [block, offset] = blocks.siteOf(value);
    if (!claims[block]) return std::nullopt;
    const Placement at = allocation.placements[*claims[block]];
    return Placement{at.arena, at.offset + offset};
}

Result<RegionPlans> planRegions(const Model& model, const std::stop_token& stop) {
    RegionPlanner planner(model, stop);
    return planner.plan(std::nullopt).map([&](std::size_t /*ops*/) { return planner.takePlans(); });
}

}  // namespace stowage::ccv
