// A TFLite model as TFLite Micro sees it.
#include "core/io/tflite/tflite_schedule.h"
#include "core/io/tflite/tflite_sizes.h"
#include "core/model/name_table.h"
#include "core/tflite/codes.h"

namespace stowage {
namespace {

using tflite::countOf;
using tflite::ModelFile;

Tensor convertTensor(const tflite::StoredTensor& stored, SizeInference::Size size, std::string name,
                     std::string source) {
    Tensor tensor{.name = name.empty() ? "tensor " + source : std::move(name), .size = size.bytes};
    tensor.details = TensorDetails{.shape = std::move(size.shape),
                                   .dtype = std::move(size.dtype),
                                   .source = std::move(source),
                                   .unknownBecause = std::move(size.unknownBecause)};
    if (stored.isVariable) tensor.role = Role::State;
    if (stored.dataSize) tensor.role = Role::Constant;
    return tensor;
}

void addTensors(const ModelFile& model, const tflite::Program& program, const tflite::Shapes& shapes,
                Document& document) {
    for (std::size_t subgraph = 0; subgraph < model.subgraphCount(); ++subgraph) {
        const auto* tensors = model.subgraph(subgraph).tensors();
        for (flatbuffers::uoffset_t index = 0; index < countOf(tensors); ++index) {
            const auto id = static_cast<TensorId>(document.tensors.size());
            const tflite::StoredTensor& stored = program.tensors[id];
            addTensor(document, convertTensor(stored, tflite::sizeFrom(stored, shapes.values[id]),
                                              tflite::textOf(tensors->Get(index)->name()),
                                              fmt::format("{}:{}", subgraph, index)));
        }
    }
    makeNamesUnique(document.tensors);
}

void warnOfConstantsOutside(const tflite::Program& program, ImportedDocument& import) {
    const std::size_t count = std::ranges::count_if(program.tensors, &tflite::StoredTensor::isOutsideFlatBuffer);
    if (count == 0) return;
    import.warnings.push_back(
        fmt::format("the data of {} is stored outside the FlatBuffer. They are left out here, but TFLite Micro "
                    "mistakes such constants for activations",
                    counted(count, "constant")));
}

void assignRoles(const tflite::Graph& main, Document& document) {
    for (const auto& [role, ids] : {std::pair{Role::Output, main.outputs}, {Role::Input, main.inputs}}) {
        for (const TensorId id : ids) {
            if (!document.tensors[id].role) document.tensors.edit(id).role = role;
        }
    }
}

void recordOfflinePlan(const ModelFile& model, tflite::Program& program, ImportedDocument& import) {
    const auto offsets = atPlace([] { return "OfflineMemoryAllocation"; }, [&] { return model.offlinePlan(); });
    std::size_t variables = 0;
    for (std::size_t index = 0; index < offsets.size(); ++index) {
        Tensor& tensor = import.document.tensors.edit(static_cast<TensorId>(index));
        if (offsets[index] < 0 || tensor.role == Role::Constant) continue;
        if (tensor.role == Role::State) {
            ++variables;
            program.plansVariablesOffline |= program.tensors[static_cast<TensorId>(index)].isVariable;
        } else {
            tensor.recordedOffset = offsets[index];
        }
    }
    if (variables > 0)
        import.warnings.push_back(
            fmt::format("the model's offline plan moves {} into the arena; like all state, they are left out of the "
                        "plan shown here",
                        counted(variables, "variable")));
}

}  // namespace

bool isTflite(std::string_view bytes) {
    return bytes.size() >= 8 && tflite::ModelBufferHasIdentifier(bytes.data());
}

ImportedDocument readTflite(std::string_view bytes, const ReadContext& context) {
    const ModelFile model(bytes);
    tflite::Program program = tflite::readProgram(model, context);
    tflite::Shapes shapes = tflite::inferShapes(program, {});
    ImportedDocument import;
    import.document.options = {.alignment = microAlignment, .reuse = ReuseLevel::None};
    import.document.excludes = "kernel scratch and persistent data";
    addTensors(model, program, shapes, import.document);
    warnOfConstantsOutside(program, import);
    assignRoles(program.graphs.front(), import.document);
    tflite::schedule(program, import);
    recordOfflinePlan(model, program, import);
    const auto kept = std::make_shared<const tflite::Program>(std::move(program));
    import.document.sizeInference = tflite::makeSizeInference(kept, std::move(shapes), import.document);
    import.document.tfliteModels = {{.program = kept}};
    return import;
}

}  // namespace stowage
