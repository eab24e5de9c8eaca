#include "core/io/tflite/tflite_writer.h"

#include "core/io/reader.h"
#include "core/io/tflite/tflite_patch.h"
#include "core/lower/option_change.h"
#include "core/model/name_table.h"
#include "core/tflite/codes.h"
#include "core/verify/caveats.h"
#include "core/verify/runtime_claims.h"
#include "core/verify/verdict.h"

#include <unordered_map>

// Writes a plan into its model, after checking that TFLite Micro can run it, since that runtime checks nothing itself.
namespace stowage {
namespace {

void requireRunnable(const Solution& solution) {
    const Problem& problem = solution.problem();
    const Options& options = problem.document.options;
    if (options.alignmentInForce() % microAlignment != 0)
        reject("TFLite Micro needs an alignment that is a multiple of {}, and this plan has {}", microAlignment,
               options.alignmentInForce());
    const auto isLeftOut = [&](OmissionReason reason) {
        return std::ranges::count(problem.leftOut, reason, &LeftOut::reason) > 0;
    };
    if (problem.blocks.size() < problem.items.size() || isLeftOut(OmissionReason::Tile))
        reject(
            "TFLite Micro's kernels need bytes of their own for every tensor, and in this plan some share; plan with "
            "--reuse none");
    if (isLeftOut(OmissionReason::Outside))
        reject("TFLite Micro keeps inputs and outputs in the arena; plan without --io outside");
    if (!isComplete(problem)) reject("{}", describeUnknownSizes(problem));
    if (const std::size_t arenas = solution.plan().arenas.size(); arenas > 1)
        reject("TFLite Micro has one arena, and this plan has {}", arenas);
    if (!std::in_range<std::int32_t>(solution.total()))
        reject("its offsets have 31 bits, and this plan takes {}", formatBytes(solution.total()));
}

Document onTargetOf(const Solution& solution, Document model) {
    Options options = model.options;
    options.target = solution.problem().document.options.target;
    applyEdit(model, orReject(changeOptions(model, std::move(options))).edit);
    return model;
}

Solution embeddedPlanOf(Document model) {
    model.options.planner = recordedPlanner().id;
    return orReject(solve(std::move(model)));
}

void refuseEmbeddedOverlaps(const Document& model) {
    if (!model.tensors.any([](const Tensor& tensor) { return tensor.recordedOffset.has_value(); })) return;
    if (const Solution own = embeddedPlanOf(model); !own.lowerBound())
        reject("the model's own plan overlaps tensors on purpose, as Vela's do, and its kernels rely on that: {}",
               own.describeFaults(1).front());
}

void refuseResized(const Document& model, const Document& planned) {
    const auto modelNames = TensorNames::filled(model.tensors);
    for (const auto& [name, given] : planned.options.sizes) {
        const auto id = modelNames.find(name);
        if (!id) continue;
        const Tensor& own = model.tensors[*id];
        if (given.shape ? given.shape == own.details->shape : given.bytes == own.size) continue;
        reject(
            "tensor {} was given the size {}, but TFLite Micro cannot resize a tensor and would use the shapes in "
            "the file; convert the model again with the shape that you need",
            inQuotes(name), formatGivenSize(given));
    }
}

[[noreturn]] void rejectMismatch(std::string_view what) {
    reject("the plan is not for this model, which has changed or was edited: {}", what);
}

std::vector<std::int32_t> offsetsFor(const Document& model, const Solution& solution) {
    const TensorGraph& planned = solution.problem().graph;
    std::unordered_map<std::string_view, TensorId> bySource;
    for (const TensorId id : planned.tensors.ids()) bySource.emplace(planned.tensors[id].details->source, id);
    std::vector<std::int32_t> offsets;
    offsets.reserve(model.tensors.size());
    for (const Tensor& tensor : model.tensors) {
        const auto id = bySource.find(tensor.details->source);
        if (id == bySource.end()) rejectMismatch("it lacks tensor " + inQuotes(tensor.name));
        const auto item = tensor.size > 0 ? findItem(solution.problem(), id->second) : std::nullopt;
        offsets.push_back(item ? static_cast<std::int32_t>(solution.placementOf(*item).offset) : -1);
    }
    return offsets;
}

bool namesSameTensors(const Document& one, const Op& op, const TensorGraph& other, const Op& counterpart) {
    const auto same = [&](TensorId a, TensorId b) {
        return one.tensors[a].details->source == other.tensors[b].details->source;
    };
    return std::ranges::equal(op.inputs, counterpart.inputs, same) &&
           std::ranges::equal(op.outputs, counterpart.outputs, same);
}

void requireSameOps(const Document& written, const TensorGraph& planned) {
    if (written.ops.size() != planned.ops.size()) rejectMismatch("the number of operators differs");
    for (const OpId id : planned.ops.ids()) {
        if (!namesSameTensors(written, written.ops[id], planned, planned.ops[id]))
            rejectMismatch("operator " + inQuotes(planned.ops[id].name) + " differs");
    }
}

// Returns the old positions of subgraph 0's operators, in the planned order.
std::vector<std::uint32_t> orderFor(const Document& model, const TensorGraph& planned) {
    std::unordered_map<std::string_view, std::uint32_t> positions;
    for (const Op& op : model.ops) {
        if (op.name == tflite::opNameAt(op.type, 0, positions.size())) positions.emplace(op.name, positions.size());
    }
    std::vector<std::uint32_t> order;
    for (const Op& op : planned.ops) {
        if (const auto position = positions.extract(op.name)) order.push_back(position.mapped());
    }
    if (!positions.empty()) rejectMismatch("the operators differ");
    return order;
}

// Reads the written model back, and checks its plan against the runtime's own lifetimes and rounding.
void verifyWritten(std::string_view bytes, const Solution& solution, std::span<const std::int32_t> offsets) {
    const Document written = onTargetOf(solution, readTflite(bytes, {}).document);
    requireSameOps(written, solution.problem().graph);
    if (std::ranges::none_of(offsets, [](std::int32_t offset) { return offset >= 0; })) return;
    const Solution run = embeddedPlanOf(written);
    if (!run.faults().empty()) reject("in TFLite Micro, {}", run.describeFaults(1).front());
    for (const ItemId id : run.problem().items.ids()) {
        const Item& item = run.problem().items[id];
        if (item.size > 0 && !isKernelScratch(run.problem(), id) &&
            run.placementOf(id).offset != offsets[indexOf(*item.origin.tensor())])
            rejectMismatch(inQuotes(nameOf(run.problem(), id)) + " has no place in it");
    }
    if (footprintOf(run) > footprintOf(solution)) rejectMismatch("its tensors are larger");
}

// Only the user's own constraints may make the arena larger than it is for the model as it is.
std::string describeGain(const Document& model, const Solution& solution) {
    const Document& planned = solution.problem().document;
    const Bytes before = footprintOf(orReject(solve(onTargetOf(solution, model))));
    const Bytes after = footprintOf(solution);
    const bool isConstrained = planned.options.ioInForce() == IoMode::Kept ||
                               planned.tensors.any([](const Tensor& tensor) { return tensor.pin.has_value(); });
    if (after > before && !isConstrained)
        reject("this plan needs an arena of {}, and the model as it is only {}; plan with auto",
               formatExactBytes(after), formatExactBytes(before));
    const std::string comparison =
        after == before ? ", as before" : fmt::format(", where it needed {}", formatExactBytes(before));
    const bool mayGain = !solution.planner().traits.searches && leastMemoryOf(solution) < after;
    return fmt::format("on {} the model needs an arena of {}{}{}", *planned.options.target,
                       describeWholeArena(solution), comparison, mayGain ? "; auto may need less" : "");
}

}  // namespace

BuiltFile tflite::withPlanInside(std::string_view bytes, const Solution& solution) {
    const Document model = readTflite(bytes, {}).document;
    refuseResized(model, solution.problem().document);
    refuseEmbeddedOverlaps(model);
    orReject(checkDeployable(solution));
    requireRunnable(solution);
    const std::vector<std::int32_t> offsets = offsetsFor(model, solution);
    std::string written = withOfflinePlan(bytes, offsets, orderFor(model, solution.problem().graph));
    verifyWritten(written, solution, offsets);
    if (solution.problem().runtime) return {std::move(written), {describeGain(model, solution)}};
    return {std::move(written),
            {fmt::format("the plan takes {}; kernel scratch and persistent data come on top, and only a plan for a "
                         "target leaves the scratch the room that it needs",
                         formatBytesInFull(solution.total()))}};
}

}  // namespace stowage
