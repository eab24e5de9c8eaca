// A TFLite model as TFLite Micro sees it.
#include "core/io/tflite/tflite_codes.h"
#include "core/io/tflite/tflite_schedule.h"
#include "core/model/name_table.h"
#include "core/model/shape.h"

namespace stowage {
namespace {

using tflite::countOf;
using tflite::ModelFile;

// The facts behind the warnings, gathered over all tensors.
struct TensorWarnings {
    std::vector<std::string> dynamic;
    std::size_t constantsOutside = 0;
};

Tensor convertTensor(const ModelFile& model, const tflite::Tensor& source, const std::string& where,
                     TensorWarnings& warnings) {
    const tflite::ElementType type = tflite::elementType(source.type());
    TensorDetails details{.shape = TensorShape(), .dtype = std::string(type.name), .source = where};
    if (source.shape()) details.shape->assign(source.shape()->begin(), source.shape()->end());
    const bool shapeKnown = std::ranges::all_of(*details.shape, [](std::int64_t length) { return length >= 0; });
    if (!shapeKnown) details.shape.reset();

    Tensor tensor{.name = tflite::textOf(source.name())};
    if (tensor.name.empty()) tensor.name = "tensor " + where;
    const auto storage = model.storageOf(source);
    const int bits = storage ? type.bitsInFile : type.bitsInArena;
    if (shapeKnown && bits > 0) tensor.size = packedSize(*details.shape, bits);
    if (source.is_variable()) {
        tensor.role = Role::State;
    } else if (storage) {
        tensor.role = Role::Constant;
        if (storage->size > 0) tensor.size = storage->size;
        if (storage->outsideFlatBuffer) ++warnings.constantsOutside;
    } else if (const auto* signature = source.shape_signature(); signature && shapeKnown) {
        if (std::ranges::count(TensorShape(signature->begin(), signature->end()), -1) > 0)
            warnings.dynamic.push_back(fmt::format("{} as {}", inQuotes(tensor.name), formatShape(details)));
    }
    tensor.details = std::move(details);
    return tensor;
}

void addTensors(const ModelFile& model, ImportedDocument& import, const ReadContext& context) {
    TensorWarnings warnings;
    ReadProgress progress(context, model.subgraphCount());
    for (std::size_t subgraph = 0; subgraph < model.subgraphCount(); ++subgraph) {
        const auto* tensors = model.subgraph(subgraph).tensors();
        for (flatbuffers::uoffset_t index = 0; index < countOf(tensors); ++index) {
            progress.tick(subgraph);
            const std::string where = fmt::format("{}:{}", subgraph, index);
            atPlace([&] { return "tensor " + where; },
                    [&] { addTensor(import.document, convertTensor(model, *tensors->Get(index), where, warnings)); });
        }
    }
    makeNamesUnique(import.document.tensors);
    if (!warnings.dynamic.empty())
        import.warnings.push_back(
            "dynamic dimensions are planned at the sizes stored in the file, as in TFLite Micro: " +
            listed(warnings.dynamic, "and", 1));
    if (warnings.constantsOutside > 0)
        import.warnings.push_back(fmt::format(
            "the data of {} is stored outside the FlatBuffer. They are left out here, but TFLite Micro mistakes such "
            "constants for activations",
            counted(warnings.constantsOutside, "constant")));
}

void assignRoles(const ModelFile& model, Document& document) {
    const tflite::SubGraph& main = model.subgraph(0);
    for (const auto& [role, indices] : {std::pair{Role::Output, main.outputs()}, {Role::Input, main.inputs()}}) {
        for (const TensorId id : model.tensorsAt(0, indices)) {
            if (!document.tensors[id].role) document.tensors.edit(id).role = role;
        }
    }
}

void recordOfflinePlan(const ModelFile& model, ImportedDocument& import) {
    const auto offsets = atPlace([] { return "OfflineMemoryAllocation"; }, [&] { return model.offlinePlan(); });
    std::size_t variables = 0;
    for (std::size_t index = 0; index < offsets.size(); ++index) {
        Tensor& tensor = import.document.tensors.edit(static_cast<TensorId>(index));
        if (offsets[index] < 0 || tensor.role == Role::Constant) continue;
        if (tensor.role == Role::State) {
            ++variables;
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
    ImportedDocument import;
    import.document.options = {.alignment = tflite::runtimeAlignment, .reuse = ReuseLevel::None};
    import.document.excludes = "kernel scratch and persistent data";
    addTensors(model, import, context);
    atPlace([] { return "subgraph 0"; }, [&] { assignRoles(model, import.document); });
    tflite::schedule(model, import);
    recordOfflinePlan(model, import);
    return import;
}

}  // namespace stowage
