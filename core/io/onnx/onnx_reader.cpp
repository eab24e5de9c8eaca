// An ONNX model as a document that can be sized again for other dimensions.
#include "core/io/onnx/inference.h"
#include "core/io/onnx/translation.h"
#include "core/io/reader.h"

namespace stowage {
namespace {

// The widest element, a complex128, needs this much, and so do 128-bit vector loads.
constexpr Bytes defaultAlignment = 16;

SizeInference::Size sizeFrom(const std::optional<onnx::Value>& value) {
    if (!value) return {.bytes = 0, .unused = true};
    SizeInference::Size size{.bytes = bytesOf(*value), .dtype = std::string(nameOf(value->type))};
    if (!size.bytes) size.unknownBecause = value->whyUnknown;
    if (value->isSequence || !value->shape || std::ranges::count(*value->shape, onnx::Dim()) > 0) return size;
    std::ranges::transform(*value->shape, std::back_inserter(size.shape.emplace()),
                           [](onnx::Dim length) { return *length; });
    return size;
}

class OnnxSizeInference : public SizeInference {
public:
    explicit OnnxSizeInference(onnx::Program program) : m_program(std::move(program)) {}

    Result<Sizes> sizes(const DimensionValues& dimensions, const GivenSizes& given) const override {
        onnx::GivenSymbols givenSymbols;
        for (const onnx::SymbolId symbol : m_program.symbols.ids()) {
            if (const auto size = given.find(sourceOf(symbol)); size != given.end())
                givenSymbols[symbol] = size->second;
        }
        try {
            const onnx::Inference inference(m_program, dimensions, givenSymbols);
            Sizes sizes{.warnings = inference.warnings()};
            for (const onnx::SymbolId symbol : m_program.symbols.ids())
                sizes.bySource[sourceOf(symbol)] = sizeFrom(inference.valueOf(symbol));
            return sizes;
        } catch (const ReadError& thrown) {
            return fail(thrown.error());
        }
    }

private:
    onnx::Program m_program;
};

}  // namespace

// ONNX has no signature, but every writer begins with the IR version, and no text begins with that field's tag.
bool isOnnx(std::string_view bytes) {
    return bytes.size() >= 2 && bytes[0] == '\x08' && bytes[1] > 0 && bytes[1] < 64;
}

ImportedDocument readOnnx(std::string_view bytes, const ReadContext& context) {
    onnx::Program program = onnx::link(onnx::proto::readModel(bytes), context);
    ImportedDocument import{.document = translate(program), .warnings = program.warnings};
    Document& document = import.document;
    document.options.reuse = ReuseLevel::None;
    document.options.alignment = defaultAlignment;
    document.excludes =
        "weights and kernel scratch (a static plan of the graph as stored; ONNX Runtime fuses operators and adds "
        "workspace)";
    document.dimensions = program.dimensions;
    document.sizeInference = std::make_shared<const OnnxSizeInference>(std::move(program));
    const DimensionValues dimensions = orReject(dimensionValues(document, {}));
    const SizeInference::Sizes sizes = orReject(document.sizeInference->sizes(dimensions, {}));
    for (const TensorId id : document.tensors.ids()) {
        Tensor& tensor = document.tensors.edit(id);
        applySize(tensor, sizes.bySource.at(tensor.details->source));
    }
    return import;
}

}  // namespace stowage
