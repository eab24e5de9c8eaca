#include "core/tflite/micro/needs.h"

#include "core/tflite/micro/loader.h"

#include <numeric>
#include <unordered_map>

namespace stowage::micro {
namespace {

using TensorsBySource = std::unordered_map<std::string_view, const Tensor*>;
using StepsByName = std::unordered_map<std::string_view, Step>;

StepsByName stepsOfOps(const Document& document) {
    StepsByName steps;
    for (const OpId id : document.ops.ids()) steps.emplace(document.ops[id].name, stepOf(id));
    return steps;
}

// Returns the document's tensor for each of the model's, or null for one that the user has deleted.
IdVector<TensorId, const Tensor*> counterpartsOf(const TfliteModel& model, const TensorsBySource& tensors) {
    IdVector<TensorId, const Tensor*> counterparts;
    for (std::size_t graph = 0; graph < model.program->graphs.size(); ++graph) {
        for (std::size_t index = 0; index < model.program->graphs[graph].tensorCount; ++index) {
            const auto found = tensors.find(fmt::format("{}{}:{}", model.sourcePrefix, graph, index));
            counterparts.append(found == tensors.end() ? nullptr : found->second);
        }
    }
    return counterparts;
}

std::vector<std::size_t> orderOf(const TfliteModel& model, const StepsByName& steps) {
    std::vector<Step> stepsInFileOrder;
    for (const tflite::Node& node : model.program->graphs.front().nodes) {
        const auto step = steps.find(model.namePrefix + node.name);
        stepsInFileOrder.push_back(step == steps.end() ? maxStep : step->second);
    }
    std::vector<std::size_t> order(stepsInFileOrder.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t position) { return stepsInFileOrder[position]; });
    return order;
}

// Loads one model with the shapes that the document gives it. Returns why the figures are an estimate, if they are.
std::string loadAsPlanned(Loader& loader, const TfliteModel& model, const TensorsBySource& tensors,
                          const StepsByName& steps) {
    const tflite::Program& program = *model.program;
    const auto counterparts = counterpartsOf(model, tensors);
    IdVector<TensorId, TensorShape> shapes;
    for (const TensorId id : program.tensors.ids()) {
        const TensorShape& stored = program.tensors[id].shape;
        const Tensor* planned = counterparts[id];
        const bool differs = planned && planned->details->shape && countOf(*planned->details->shape) != countOf(stored);
        shapes.append(differs ? *planned->details->shape : stored);
    }
    const std::set<TensorId> reshaped = loader.load({program, shapes, orderOf(model, steps), model.namePrefix});

    if (program.plansVariablesOffline) return "the file's own plan moves variables from the tail into the head";
    for (const TensorId id : program.tensors.ids()) {
        const tflite::StoredTensor& stored = program.tensors[id];
        if (stored.isOutsideFlatBuffer) return "TFLite Micro also makes room for weights outside the FlatBuffer";
        if (stored.dataSize || stored.type == tflite::resourceType) continue;
        if (!counterparts[id]) return "a tensor of the model has been deleted";
        const std::int64_t count = countOf(reshaped.contains(id) ? shapes[id] : stored.shape);
        if (sizeOf(*counterparts[id]) != count * (tflite::elementType(stored.type).bitsInArena / 8))
            return fmt::format("{} is planned with another size than the file gives it",
                               inQuotes(counterparts[id]->name));
    }
    return {};
}

RuntimeNeeds loadModels(const Document& document, const Target& target) {
    TensorsBySource tensors;
    for (const Tensor& tensor : document.tensors) tensors.emplace(tensor.details->source, &tensor);
    const StepsByName steps = stepsOfOps(document);
    Loader loader(target);
    std::string estimateBecause;
    for (const TfliteModel& model : document.tfliteModels) {
        std::string reason = loadAsPlanned(loader, model, tensors, steps);
        if (estimateBecause.empty()) estimateBecause = std::move(reason);
    }
    RuntimeNeeds needs = loader.finish();
    if (!estimateBecause.empty()) needs.estimateBecause = std::move(estimateBecause);
    return needs;
}

// The order of the ops decides how the tail is padded. Only those that are no barriers can have moved.
bool hasSavedOrder(const Document& document) {
    const StepsByName steps = stepsOfOps(document);
    std::vector<Step> movable;
    for (const OperatorNeeds& op : document.savedNeeds->operators) {
        const auto step = steps.find(op.name);
        if (step == steps.end()) continue;
        const Op& found = *opAt(document, step->second);
        if (!found.barrier && !found.outputs.empty()) movable.push_back(step->second);
    }
    return std::ranges::is_sorted(movable);
}

}  // namespace

RuntimeNeeds needsOf(const Document& document) {
    if (!document.tfliteModels.empty()) return loadModels(document, *findTarget(*document.options.target).value());
    RuntimeNeeds needs = *document.savedNeeds;
    if (needs.estimateBecause.empty() && !hasSavedOrder(document))
        needs.estimateBecause = "the tail was worked out for another order of the operators";
    return needs;
}

}  // namespace stowage::micro
