// Plans over a partial order, into several buffers, as liuliu/ccv does. The parts are in ../ccv.
#include "core/model/nesting.h"
#include "core/plan/ccv/unrolling.h"
#include "core/plan/flow_record.h"
#include "core/plan/planners/planners.h"

namespace stowage {
namespace {

using ccv::RequestId;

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

// The blocks of the top level, and how they were placed.
struct TopLevel {
    const ccv::Allocation& allocation;
    IdVector<RequestId, std::string> blockNames;
    IdVector<RequestId, Bytes> sizes;
};

Plan assemble(const Problem& problem, const TopLevel& top, const std::function<ccv::Location(BlockId)>& locationOf,
              FlowRecord flow) {
    IdVector<RequestId, std::size_t> turns(top.sizes.size());
    const auto turnOf = [&](std::optional<RequestId> request) {
        return request ? std::optional(turns[*request]) : std::nullopt;
    };
    for (const auto& [request, edge, degree, passedOver] : top.allocation.turns) {
        turns[request] = flow.turns.size();
        flow.turns.push_back({top.blockNames[request], top.allocation.placements[request], top.sizes[request], degree,
                              passedOver, !edge, edge ? turnOf(edge->from) : std::nullopt,
                              edge ? turnOf(edge->to) : std::nullopt});
    }
    for (const ccv::Edge& edge : top.allocation.edges) {
        if (edge.from && edge.to) flow.reuseEdges.emplace_back(top.blockNames[*edge.from], top.blockNames[*edge.to]);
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
        const auto [at, request] = locationOf(id);
        const Block& block = problem.blocks[id];
        plan.placements.append(at && block.size > 0 ? *at : Placement{.arena = firstBufferOf(block.pool)});
        flow.turnOf.append(turnOf(request).value_or(flow.turns.size()));
    }
    plan.traits = {.holdsInAnySchedule = true, .usesBuffers = true};
    plan.flowRecord = std::make_shared<const FlowRecord>(std::move(flow));
    return plan;
}

// Plans a document that has no data flow. Each step is taken to depend on the one before.
Result<Plan> planIntervals(const Problem& problem, const std::stop_token& stop) {
    IdVector<RequestId, ccv::Request> requests;
    IdVector<BlockId, std::optional<RequestId>> requestOf;
    for (const Block& block : problem.blocks) {
        const ccv::Request request{block.size, block.pool, {{block.life.first}, {block.life.last}}};
        requestOf.append(block.size > 0 ? std::optional(requests.append(request)) : std::nullopt);
    }
    return ccv::allocate(requests, ccv::PartialOrder::chain(problem.steps), stop)
        .map([&](const ccv::Allocation& allocation) {
            TopLevel top{.allocation = allocation};
            for (const Block& block : problem.blocks) {
                if (block.size == 0) continue;
                top.blockNames.append(nameOf(problem, block.owner));
                top.sizes.append(block.size);
            }
            const auto locationOf = [&](BlockId id) {
                return requestOf[id] ? ccv::Location{allocation.placements[*requestOf[id]], requestOf[id]}
                                     : ccv::Location{};
            };
            return assemble(problem, top, locationOf, {});
        });
}

TopLevel topLevelOf(const Document& document, const ccv::RegionPlan& plan) {
    TopLevel top{.allocation = plan.allocation};
    std::map<OpId, int> scratchCounts;
    for (const ccv::ValueId id : plan.graph.values.ids()) {
        if (!plan.requests[id]) continue;
        const ccv::Block& block = plan.blocks.of(id);
        std::string name;
        if (const auto origin = plan.graph.values[id].origin) {
            name = origin->tensor() ? document.tensors[*origin->tensor()].name
                                    : workspaceName(document.ops[*origin->workspaceOp()]);
        } else {
            const OpId op = plan.graph.kernelAt(block.life.heads.front()).ops.front();
            name = fmt::format("{}:scratch{}", document.ops[op].name, scratchCounts[op]++);
        }
        top.blockNames.append(std::move(name));
        top.sizes.append(block.size);
    }
    return top;
}

Result<Plan> planGraph(const Problem& problem, const std::stop_token& stop) {
    const ccv::DocumentInfo info(problem.document);
    const auto plans = ccv::planRegions(info, stop);
    if (!plans) return fail(plans.error());
    const ccv::Unrolled unrolled = ccv::unroll(info, *plans);
    auto restated = ccv::restate(problem, unrolled);
    if (!restated) return fail(restated.error());

    FlowRecord flow;
    for (const auto& [scope, region] : *plans) {
        if (scope && info.document.ops[scope->op].control == Control::Loop)
            flow.unrollCounts.emplace_back(info.document.ops[scope->op].name, region.graph.copies() - 1);
    }
    const auto locationOf = [&](BlockId id) {
        return unrolled.locations.at(restated->items[restated->blocks[id].owner].origin);
    };
    Plan plan = assemble(*restated, topLevelOf(info.document, plans->at(std::nullopt)), locationOf, std::move(flow));
    plan.restated = std::make_shared<const Problem>(std::move(*restated));
    return plan;
}

}  // namespace

bool ccvMayGetBelow(const Problem& problem, Bytes bound) {
    if (!problem.capabilities.hasDataFlow) return false;
    // A bound above the live bytes rests on the blocks, which ccv may form otherwise.
    if (hasControlFlow(problem.graph) || bound > lowerBoundOf(problem)) return true;
    using Kind = ReuseNote::Kind;
    constexpr std::array bindingOnCcv{Kind::Unmarked, Kind::Level,     Kind::Fused,       Kind::Size, Kind::Outside,
                                      Kind::Pool,     Kind::Protected, Kind::StillNeeded, Kind::View, Kind::InPlace};
    // A note names only one obstacle, so it can hide that another input is a slice or a what-if, which ccv may
    // overwrite.
    const bool mayShare = problem.graph.ops.any([](const Op& op) { return op.view || op.inPlace != InPlace::No; });
    if (mayShare && problem.document.options.reuseInForce() == ReuseLevel::Xnnpack) return true;
    // ccv leaves out a tensor that no op uses, and shares bytes in some cases where the reuse pass does not.
    return std::ranges::any_of(problem.items, [&](const Item& item) {
        const auto tensor = item.origin.tensor();
        if (!tensor) return false;
        if (mayShare && (item.whatIf || problem.graph.tensors[*tensor].details->viewOf)) return true;
        return !problem.usage.span(*tensor) || std::ranges::count(bindingOnCcv, problem.reuse[*tensor].kind) == 0;
    });
}

Result<Plan> planCcv(const Problem& problem, const PlanContext& context) {
    if (auto plannable = checkPlannable(problem.document); !plannable) return fail(plannable.error());
    return problem.capabilities.hasDataFlow ? planGraph(problem, context.stop) : planIntervals(problem, context.stop);
}

}  // namespace stowage
