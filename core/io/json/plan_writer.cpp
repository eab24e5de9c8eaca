#include "core/io/export.h"
#include "core/io/json/json_writer.h"
#include "core/io/json/options_json.h"
#include "core/io/json/runtime_json.h"
#include "core/model/sizing.h"
#include "core/plan/flow_record.h"
#include "core/trace/allocator_state.h"
#include "core/verify/caveats.h"
#include "core/verify/verdict.h"

#include <ranges>

namespace stowage {
namespace {

// Returns the options that the plan's validity depends on, with their defaults filled in.
Options optionsInForce(const Document& document) {
    Options options = withDefaults(optionsAsSaved(document));
    options.planner.reset();
    for (const auto& [name, value] : dimensionValues(document, options).value_or(DimensionValues()))
        options.dims[name] = std::to_string(value);
    return options;
}

void writeMeasures(JsonWriter& json, const Solution& solution) {
    const Problem& problem = solution.problem();
    json.field("total", solution.total());
    json.fieldOrNull("lower_bound", solution.lowerBound());
    json.field("optimal", isOptimal(solution));
    if (const auto& rival = solution.rival()) {
        json.key("smaller").object([&] {
            json.field("planner", rival->planner->id);
            json.field("total", rival->total);
        });
    }
    if (const Verdict verdict = verdictOf(solution); verdict == Verdict::Fits || verdict == Verdict::Exceeds)
        json.field("fits", verdict == Verdict::Fits);
    json.fieldUnless("verdict", describeVerdict(solution));
    if (const OpOrder order = problem.document.order; order == OpOrder::BestFound || order == OpOrder::ProvedBest)
        json.field("order_proved", order == OpOrder::ProvedBest);
    json.fieldUnless("excludes", notIncluded(problem.document));
    json.fieldUnless("prediction", describePrediction(solution));
    json.fieldUnless("replanning_caveat", problem.document.replanningCaveat);
    json.fieldUnless("complete", isComplete(problem), true);
    json.fieldUnless("unbound_dims", unboundDimensions(problem.document));
    json.fieldUnless("gaps_ignored", problem.document.gapsIgnored);
    json.field("steps", problem.steps);
    json.field("peak_live", problem.live.peak);
    json.field("peak_step", problem.live.peakStep);
    json.field("peak_count", problem.peakCount);
    if (const Profile reserved = reservedBytes(problem); reserved.peak > 0) json.field("peak_reserved", reserved.peak);
}

void writeItem(JsonWriter& json, const Solution& solution, ItemId id) {
    const Problem& problem = solution.problem();
    const Item& item = problem.items[id];
    const auto [arena, offset] = solution.placementOf(id);
    json.field("name", nameOf(problem, id));
    json.field("size", item.size);
    json.field("first", item.life.first);
    json.field("last", item.life.last);
    json.field("arena", indexOf(arena));
    json.field("offset", offset);
    const Tensor* tensor = tensorOf(problem, id);
    if (!tensor) return;
    json.fieldUnless("alignment", tensor->alignment, 1);
    json.fieldUnless("kernel_scratch", tensor->details->isKernelScratch);
    json.fieldUnless("fixed", tensor->pin.has_value());
    if (const auto owner = sharedWith(problem, id)) json.field("shares", nameOf(problem, *owner));
    if (const TensorId own = *item.origin.tensor(); problem.graph.isCopy(own))
        json.field("copy_of", problem.graph.tensors[problem.graph.originalOf(own)].name);
    json.fieldUnless("source", tensor->details->source);
    json.fieldUnless("module", tensor->details->module);
}

void writeLeftOut(JsonWriter& json, const Problem& problem, const LeftOut& entry) {
    const Tensor& tensor = problem.graph.tensors[entry.tensor];
    json.field("name", tensor.name);
    json.fieldOrNull("size", sizeOf(tensor));
    json.field("reason", omissionWords[entry.reason]);
    if (entry.reason == OmissionReason::UnknownSize) json.fieldUnless("because", tensor.details->unknownBecause);
    if (tensor.pool != defaultPool) json.field("pool", problem.document.pools[tensor.pool]);
    json.fieldUnless("source", tensor.details->source);
}

void writeGroup(JsonWriter& json, const TensorGraph& graph, const FusionGroup& group) {
    const auto name = [&](TensorId tensor) { json.value(graph.tensors[tensor].name); };
    json.key("ops").list(std::views::iota(group.steps.first, group.steps.last + 1),
                         [&](Step step) { json.value(opAt(graph, step)->name); });
    json.key("inputs").list(group.inputs, name);
    json.key("outputs").list(group.outputs, name);
    json.key("intermediates").list(group.intermediates, name);
    json.key("tile_of").object([&] {
        for (const auto& [tensor, tile] : group.tileOf)
            json.field(graph.tensors[tensor].name, graph.tensors[tile].name);
    });
    json.key("tiles").list(group.tiles, name);
}

void writeFusion(JsonWriter& json, const TensorGraph& graph, const Fusion& fusion) {
    json.objects("groups", fusion.groups, [&](const FusionGroup& group) { writeGroup(json, graph, group); });
    json.key("rejected").list(fusion.rejected, [&](OpId op) { json.value(graph.ops[op].name); });
    json.key("refusals").object([&] {
        for (const auto& [op, refusal] : fusion.refusals) json.field(graph.ops[op].name, refusalWords[refusal]);
    });
}

void writeFlow(JsonWriter& json, const FlowRecord& flow) {
    json.key("reuse_edges").list(flow.reuseEdges, [&](const auto& edge) {
        json.value(std::vector{edge.first, edge.second});
    });
    json.key("unroll").object([&] {
        for (const auto& [loop, count] : flow.unrollCounts) json.field(loop, count);
    });
}

}  // namespace

void writePlanJson(const Solution& solution, std::ostream& out) {
    const Problem& problem = solution.problem();
    constexpr std::size_t faultsListed = 100;
    const Document& document = problem.document;
    JsonWriter json(out);
    json.object([&] {
        json.field("format", planFormatName);
        json.field("version", planVersion);
        json.field("name", document.name);
        json.field("planner", solution.planner().id);
        json.key("options").object([&] { writeOptions(json, optionsInForce(document)); });
        writeMeasures(json, solution);
        if (problem.runtime)
            json.key("runtime").onLines().object([&] { writeRuntimeNeeds(json, *problem.runtime, solution.total()); });
        json.fieldUnless("faults", solution.describeFaults(faultsListed));
        json.fieldUnless("what_if", whatIfNames(problem));
        json.objects("arenas", solution.plan().arenas, [&](const Arena& arena) {
            json.field("pool", document.pools[arena.pool]);
            json.field("size", arena.size);
            if (solution.plan().traits.usesBuffers) json.field("pinned", arena.pageLocked);
        });
        json.objects("tensors", problem.items.ids(), [&](ItemId id) { writeItem(json, solution, id); });
        json.objects("left_out", problem.leftOut, [&](const LeftOut& entry) { writeLeftOut(json, problem, entry); });
        if (problem.capabilities.hasOps)
            json.key("order").list(problem.graph.ops, [&](const Op& op) { json.value(op.name); });
        if (document.options.reuseInForce() == ReuseLevel::Fusion) writeFusion(json, problem.graph, problem.fusion);
        if (solution.plan().flowRecord) writeFlow(json, *solution.plan().flowRecord);
    });
}

}  // namespace stowage
