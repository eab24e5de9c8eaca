// Plans over a partial order, into several buffers, as liuliu/ccv does. The parts are in ../ccv.
#include "core/model/nesting.h"
#include "core/plan/ccv/restatement.h"
#include "core/plan/flow_record.h"
#include "core/plan/planners/planners.h"

namespace stowage {
namespace {

using ccv::ClaimId;

Status checkTensors(const Document& document) {
    constexpr std::size_t namesShown = 3;
    const bool graph = capabilitiesOf(document).hasDataFlow;
    std::vector<std::string> overridden;
    for (const Tensor& tensor : document.tensors) {
        if (tensor.pin) return fail("ccv makes buffers of its own, so it cannot pin {}", inQuotes(tensor.name));
        if (document.options.alignmentInForce() % tensor.alignment != 0)
            return fail("ccv aligns all tensors alike, and {} needs an alignment of {}", inQuotes(tensor.name),
                        tensor.alignment);
        if (graph && (tensor.first || tensor.last)) overridden.push_back(tensor.name);
    }
    if (overridden.empty()) return {};
    return fail("ccv takes lifetimes from the ops, but steps are given for {}", listedInQuotes(overridden, namesShown));
}

Status checkPlannable(const Document& document) {
    if (document.ops.size() > ccv::mostOps || document.tensors.size() > ccv::mostTensors)
        return fail("ccv plans at most {} and {}", counted(ccv::mostOps, "op"), counted(ccv::mostTensors, "tensor"));
    for (const Op& op : document.ops) {
        if (op.control != Control::Loop) continue;
        for (const Carry& carry : op.regions.front().carries) {
            const Tensor& target = document.tensors[carry.to];
            if (target.role == Role::Constant || target.role == Role::State)
                return fail("op {}: ccv cannot carry to {}, which is the caller's memory", inQuotes(op.name),
                            inQuotes(target.name));
        }
    }
    return checkTensors(document);
}

// The claims of the top level: their names and sizes, and how they were placed.
struct TopLevel {
    const ccv::Allocation& allocation;
    IdVector<ClaimId, std::pair<std::string, Bytes>> claims;
};

Plan assemble(const Problem& problem, const TopLevel& top, const std::function<ccv::Spot(BlockId)>& spotOf,
              FlowRecord flow) {
    IdVector<ClaimId, std::size_t> turns(top.claims.size());
    const auto turnOf = [&](std::optional<ClaimId> claim) {
        return claim ? std::optional(turns[*claim]) : std::nullopt;
    };
    for (const auto& [claim, edge, rivals, passedOver] : top.allocation.turns) {
        turns[claim] = flow.turns.size();
        flow.turns.push_back({top.claims[claim].first, top.allocation.placements[claim], top.claims[claim].second,
                              rivals, passedOver, !edge, edge ? turnOf(edge->from) : std::nullopt,
                              edge ? turnOf(edge->to) : std::nullopt});
    }
    for (const ccv::Edge& edge : top.allocation.edges) {
        if (edge.from && edge.to)
            flow.reuseEdges.emplace_back(top.claims[*edge.from].first, top.claims[*edge.to].first);
    }
    std::ranges::sort(flow.reuseEdges);

    Plan plan{.arenas = top.allocation.buffers};
    const auto firstBufferOf = [&](PoolId pool) {
        const auto buffer = std::ranges::find(plan.arenas, pool, &Arena::pool);
        return buffer == plan.arenas.end() ? plan.arenas.append({.pool = pool})
                                           : static_cast<ArenaId>(buffer - plan.arenas.begin());
    };
    for (const Pool& pool : problem.pools) firstBufferOf(pool.id);
    for (const BlockId id : problem.blocks.ids()) {
        const auto [at, claim] = spotOf(id);
        plan.placements.append(
            at && problem.blocks[id].size > 0 ? *at : Placement{.arena = firstBufferOf(problem.blocks[id].pool)});
        flow.turnOf.append(turnOf(claim).value_or(flow.turns.size()));
    }
    plan.traits = {.holdsInAnySchedule = true, .usesBuffers = true};
    plan.flowRecord = std::make_shared<const FlowRecord>(std::move(flow));
    return plan;
}

// Without a graph, the steps are a chain.
Result<Plan> planIntervals(const Problem& problem, const std::stop_token& stop) {
    IdVector<ClaimId, ccv::Claim> claims;
    IdVector<BlockId, std::optional<ClaimId>> claimOf;
    for (const Block& block : problem.blocks) {
        const ccv::Claim claim{block.size, block.pool, {{block.life.first}, {block.life.last}}};
        claimOf.append(block.size > 0 ? std::optional(claims.append(claim)) : std::nullopt);
    }
    return ccv::allocate(claims, ccv::Order::chain(problem.steps), stop).map([&](const ccv::Allocation& allocation) {
        TopLevel top{.allocation = allocation};
        for (const Block& block : problem.blocks) {
            if (block.size > 0) top.claims.emplace_back(nameOf(problem, block.owner), block.size);
        }
        const auto spotOf = [&](BlockId id) {
            return claimOf[id] ? ccv::Spot{allocation.placements[*claimOf[id]], claimOf[id]} : ccv::Spot{};
        };
        return assemble(problem, top, spotOf, {});
    });
}

TopLevel topLevelOf(const Document& document, const ccv::RegionPlan& plan) {
    TopLevel top{.allocation = plan.allocation};
    std::map<OpId, int> scratchCounts;
    for (const ccv::ValueId id : plan.graph.values.ids()) {
        if (!plan.claims[id]) continue;
        const ccv::Block& block = plan.blocks.of(id);
        std::string name;
        if (const auto origin = plan.graph.values[id].origin) {
            name = origin->tensor() ? document.tensors[*origin->tensor()].name
                                    : workspaceName(document.ops[*origin->workspaceOp()]);
        } else {
            const OpId op = plan.graph.kernelAt(block.touches.heads.front()).ops.front();
            name = fmt::format("{}:scratch{}", document.ops[op].name, scratchCounts[op]++);
        }
        top.claims.emplace_back(std::move(name), block.size);
    }
    return top;
}

Result<Plan> planGraph(const Problem& problem, const std::stop_token& stop) {
    const ccv::Model model(problem.document);
    const auto plans = ccv::planRegions(model, stop);
    if (!plans) return fail(plans.error());
    const ccv::Unrolled unrolled = ccv::unroll(model, *plans);
    auto restated = ccv::restate(problem, unrolled);
    if (!restated) return fail(restated.error());

    FlowRecord flow;
    for (const auto& [scope, region] : *plans) {
        if (scope && model.document.ops[scope->op].control == Control::Loop)
            flow.unrollCounts.emplace_back(model.document.ops[scope->op].name, region.graph.copies() - 1);
    }
    const auto spotOf = [&](BlockId id) {
        return unrolled.spots.at(restated->items[restated->blocks[id].owner].origin);
    };
    Plan plan = assemble(*restated, topLevelOf(model.document, plans->at(std::nullopt)), spotOf, std::move(flow));
    plan.restated = std::make_shared<const Problem>(std::move(*restated));
    return plan;
}

}  // namespace

Result<Plan> planCcv(const Problem& problem, const PlanContext& context) {
    if (auto plannable = checkPlannable(problem.document); !plannable) return fail(plannable.error());
    return problem.capabilities.hasDataFlow ? planGraph(problem, context.stop) : planIntervals(problem, context.stop);
}

}  // namespace stowage
