#include "core/lower/captures.h"
#include "core/lower/carry_slots.h"
#include "core/lower/lifetime_rules.h"
#include "core/lower/sharing.h"
#include "core/model/nesting.h"
#include "core/model/shape.h"
#include "core/model/validate.h"
#include "core/tflite/micro/needs.h"
#include "core/tflite/micro/scratch.h"
#include "core/torch/checkpointing.h"

namespace stowage {
namespace {

Status validateParts(const Document& document) {
    if (auto valid = validateOptions(document); !valid) return valid;
    for (const Tensor& tensor : document.tensors) {
        if (auto valid = validateTensor(document, tensor); !valid) return failAt(tensor, valid.error());
    }
    return {};
}

// Finds each tensor's lifetime. At this stage only declared views share bytes.
Result<Storage> deriveLifetimes(Problem& problem, const Aliases& aliases) {
    const LoweredGraph& graph = problem.graph;
    const LifetimeRules rules(graph, problem.usage, aliases, problem.document.options.ioInForce());
    problem.steps = rules.stepCount();
    // A traced allocation can fail when no block is live.
    for (const TracedDevice& device : problem.document.trace->devices) {
        if (!device.failures.empty()) problem.steps = std::max(problem.steps, device.failures.back().step + 1);
    }
    if (problem.capabilities.hasOps) problem.needed.resize(graph.tensors.size());
    Storage storage;
    storage.reserve(graph.tensors.size());
    for (const TensorId id : graph.tensors.ids()) {
        TensorStorage& slot = storage.emplace_back(storageOf(problem.document, graph, aliases, id));
        if (!slot.isPlaced()) continue;
        const Tensor& tensor = graph.tensors[id];
        const auto life = rules.inForce(id);
        if (!life) return failAt(tensor, life.error());
        slot.life = *life;
        if (const auto& recorded = tensor.details->asRecorded)
            slot.whatIf = slot.whatIf || !life->covers(recorded->life) || sizeOf(tensor) < recorded->size;
        const auto needed = rules.needed(id);
        if (!needed) continue;
        problem.needed[id] = needed;
        slot.whatIf = slot.whatIf || !life->covers(*needed) || sizeOf(tensor) < sizeFromShape(*tensor.details);
    }
    return storage;
}

// Cuts every lifetime to the range, and deselects the tensors outside it. The steps keep their numbers.
Status clipToRange(const Problem& problem, Storage& storage, Lifetime range) {
    const auto isView = [](const Tensor& tensor) { return tensor.details->viewOf.has_value(); };
    if (problem.capabilities.hasDataFlow || problem.graph.tensors.any(isView))
        return fail(
            "a range of steps can be taken from a trace or a list of lifetimes, but not from a graph or from views");
    if (range.first >= std::max<Step>(problem.steps, 1))
        return fail("the range begins at step {}, but there are only {}", range.first, counted(problem.steps, "step"));
    for (TensorStorage& slot : storage) {
        if (!slot.isPlaced()) continue;
        slot.selected = slot.life.overlaps(range);
        if (slot.selected) slot.life = slot.life.within(range);
    }
    return {};
}

// A fused kernel's intermediates leave the arena, and its inputs and outputs stay live for all its steps.
void applyFusion(const Problem& problem, Storage& storage) {
    for (const FusionGroup& group : problem.fusion.groups) {
        for (const TensorId id : group.intermediates) storage[id].omission = OmissionReason::Tile;
        for (const auto& [id, tile] : group.tileOf) {
            if (!storage[id].whatIf) storage[id].life = storage[id].life.joined(group.steps);
        }
    }
    for (const TensorId id : preparedTensors(problem.graph, problem.usage)) {
        storage[id].kept = true;
        if (!storage[id].whatIf) storage[id].life = {0, problem.steps - 1};
    }
}

Status applyCheckpoints(const Document& document, LoweredGraph& graph) {
    return checkpointingOf(document).map([&](const Checkpointing& changes) {
        for (const auto& [block, last] : changes.newLastSteps) graph.tensors.edit(block).last = last;
        for (const auto& [block, steps] : changes.recomputed) {
            Tensor& copy = graph.tensors.edit(graph.appendCopy(block, "recomputed"));
            copy.first = steps.first;
            copy.last = steps.last;
            copy.category = MemoryCategory::Activations;
        }
    });
}

RuntimeNeeds runtimeNeedsOf(const Document& document) {
    RuntimeNeeds needs = micro::needsOf(document);
    if (needs.loads() && needs.isExact() && !micro::hasAllScratch(document, needs))
        needs.estimateBecause = "kernel scratch has been edited";
    return needs;
}

}  // namespace

Result<Problem> buildProblem(Document document, RecordedOffsets recorded) {
    auto aliases = validateParts(document).and_then([&] { return resolveViews(document); });
    if (!aliases) return fail(aliases.error());
    if (auto captured = captureOperands(document, *aliases); !captured) return fail(captured.error());

    Problem problem{.capabilities = capabilitiesOf(document), .graph = {document}};
    problem.document = std::move(document);
    if (problem.document.options.target) problem.runtime = runtimeNeedsOf(problem.document);
    if (!problem.document.options.checkpoint.empty()) {
        if (auto applied = applyCheckpoints(problem.document, problem.graph); !applied) return fail(applied.error());
        aliases = resolveViews(problem.graph);
    }
    if (addCarrySlots(problem.graph, *aliases, problem.document.options.ioInForce()))
        aliases = resolveViews(problem.graph);
    problem.usage = Usage(problem.graph);

    auto storage = deriveLifetimes(problem, *aliases);
    if (!storage) return fail(storage.error());
    if (const auto range = problem.document.options.steps) {
        if (auto kept = clipToRange(problem, *storage, *range); !kept) return fail(kept.error());
    }
    if (problem.capabilities.hasDataFlow) {
        if (problem.document.options.reuseInForce() == ReuseLevel::Fusion) {
            problem.fusion = fuse(problem.graph, problem.usage, *aliases);
            applyFusion(problem, *storage);
        }
        if (auto shared = shareBytes(problem, *storage, recorded); !shared) return fail(shared.error());
    }
    if (auto filled = fillProblem(problem, *storage); !filled) return fail(filled.error());
    return problem;
}

}  // namespace stowage
