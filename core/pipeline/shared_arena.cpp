#include "core/pipeline/shared_arena.h"

#include "core/model/nesting.h"
#include "core/model/sizing.h"
#include "core/model/usage.h"

#include <fmt/ranges.h>

namespace stowage {
namespace {

// An input or an output of the joined document would live from its first step or to its last. So each model gets a step
// that writes its inputs and one that reads its outputs. Neither makes two tensors overlap that did not before.
void appendModel(Document& shared, const Document& model, const TfliteModel& prefixes) {
    const std::size_t firstTensor = shared.tensors.size();
    const Step firstStep = static_cast<Step>(shared.ops.size()) + 1;
    const auto renumber = [&](TensorId& id) { id = static_cast<TensorId>(firstTensor + indexOf(id)); };
    const auto isWritten = [usage = Usage(model)](TensorId id) { return !usage.writers(id).empty(); };

    Op start{.name = prefixes.namePrefix + "start", .type = "INPUT", .barrier = true};
    Op end{.name = prefixes.namePrefix + "end", .type = "OUTPUT", .barrier = true};
    for (const TensorId id : model.tensors.ids()) {
        Tensor tensor = model.tensors[id];
        const bool isPlanned = tensor.role != Role::Constant && tensor.role != Role::State;
        if (isPlanned && !isWritten(id) && !tensor.first) start.outputs.push_back(id);
        if (tensor.role == Role::Output) end.inputs.push_back(id);
        if (isPlanned) tensor.role.reset();
        if (tensor.first) *tensor.first += firstStep;
        if (tensor.last) *tensor.last += firstStep;
        tensor.name.insert(0, prefixes.namePrefix);
        tensor.details.set(&TensorDetails::source, prefixes.sourcePrefix + tensor.details->source);
        shared.tensors.append(std::move(tensor));
    }
    const auto appendOp = [&](Op op) {
        forEachNamedTensor(op, renumber);
        shared.ops.append(std::move(op));
    };
    appendOp(std::move(start));
    for (Op op : model.ops) {
        op.name.insert(0, prefixes.namePrefix);
        appendOp(std::move(op));
    }
    appendOp(std::move(end));
}

Status checkSharing(std::span<const ImportedDocument> models, const Options& overrides) {
    for (const ImportedDocument& model : models) {
        if (model.document.tfliteModels.empty())
            return fail("{}: only TFLite models can share an arena, so give any other file alone", model.displayName);
    }
    if (!overrides.target) return fail("several models can share an arena only on a target; choose one with --target");
    if (overrides.io.value_or(IoMode::Planned) != IoMode::Planned)
        return fail("models that share an arena overwrite each other's inputs and outputs, so these must be planned");
    return {};
}

}  // namespace

Result<ImportedDocument> shareArena(std::vector<ImportedDocument> models, const Options& overrides) {
    if (models.size() == 1) return std::move(models.front());
    if (const Status allowed = checkSharing(models, overrides); !allowed) return fail(allowed.error());

    const ImportedDocument& first = models.front();
    ImportedDocument shared{.document = {.options = first.document.options,
                                         .excludes = first.document.excludes,
                                         .path = first.document.path},
                            .displayName = first.displayName};
    std::vector<std::string> names;
    for (const ImportedDocument& model : models) {
        std::string name = model.document.name;
        for (int copy = 2; std::ranges::count(names, name) > 0; ++copy)
            name = fmt::format("{} {}", model.document.name, copy);
        shared.document.tfliteModels.push_back({.program = model.document.tfliteModels.front().program,
                                                .namePrefix = name + '/',
                                                .sourcePrefix = fmt::format("{}:", names.size())});
        appendModel(shared.document, model.document, shared.document.tfliteModels.back());

        std::vector<std::string> warnings = model.warnings;
        if (const auto sized = resizingFor(model.document, model.document.options))
            std::ranges::copy(sized->warnings, std::back_inserter(warnings));
        for (const std::string& warning : warnings) shared.warnings.push_back(fmt::format("in {}, {}", name, warning));
        names.push_back(std::move(name));
    }
    shared.document.name = fmt::to_string(fmt::join(names, " + "));
    return shared;
}

}  // namespace stowage
