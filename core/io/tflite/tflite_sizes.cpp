#include "core/io/tflite/tflite_sizes.h"

#include "core/model/shape.h"
#include "core/tflite/codes.h"

namespace stowage::tflite {
namespace {

// Each remark gives one warning, which describes the first tensor that has it and counts the others.
constexpr auto remarkWarnings = std::to_array<std::pair<Remark, std::string_view>>({
    {Remark::Dynamic, "dynamic dimensions are planned at the sizes stored in the file, as in TFLite Micro"},
    {Remark::Replaced,
     "the file stores placeholders for some shapes. The true sizes are planned, but TFLite Micro may refuse the model "
     "or reserve too little"},
    {Remark::Contradicted,
     "some shapes in the file are not those that their operators give. They are planned as stored, as in TFLite "
     "Micro"},
    {Remark::Unchecked, "some shapes in the file may be placeholders, and are planned as stored"},
    {Remark::BytesOnly, "a size in bytes does not carry through the graph, as a shape does"},
});

class ModelSizes : public SizeInference {
public:
    ModelSizes(std::shared_ptr<const Program> program, Shapes asStored, const Document& document)
        : m_program(std::move(program)), m_asStored(std::move(asStored)), m_tensors(document.tensors) {}

    Result<Sizes> sizes(const DimensionValues& /*dimensions*/, const GivenSizes& given) const override {
        if (given.empty()) return sizesFrom(m_asStored);
        GivenTensors givenTensors;
        for (const TensorId id : m_tensors.ids()) {
            const auto size = given.find(m_tensors[id].details->source);
            if (size == given.end()) continue;
            if (size->second.shape && !hasValidLengths(*size->second.shape))
                return fail("tensor {}: a length in a TFLite model must be below 2^31", inQuotes(m_tensors[id].name));
            const std::string& dtype = m_tensors[id].details->dtype;
            if (!size->second.dtype.empty() && bitsOf(size->second.dtype) != bitsOf(dtype))
                return fail("tensor {} is {} in the model, and cannot take another type", inQuotes(m_tensors[id].name),
                            dtype);
            givenTensors[id] = size->second;
        }
        return sizesFrom(inferShapes(*m_program, givenTensors));
    }

private:
    Sizes sizesFrom(const Shapes& shapes) const {
        Sizes sizes{.warnings = warningsFor(shapes)};
        for (const TensorId id : m_tensors.ids())
            sizes.bySource.emplace(m_tensors[id].details->source, sizeFrom(m_program->tensors[id], shapes.values[id]));
        return sizes;
    }

    std::string describeRemark(TensorId id, const Value& value) const {
        const Size size = sizeFrom(m_program->tensors[id], value);
        const std::string planned = size.shape && !value.givenBytes
                                        ? formatShape({.shape = size.shape, .dtype = size.dtype})
                                        : formatBytes(size.bytes.value_or(0));
        const std::string cause = value.cause.empty() ? "" : fmt::format(" ({})", value.cause);
        return fmt::format("{} as {}{}", inQuotes(m_tensors[id].name), planned, cause);
    }

    std::vector<std::string> warningsFor(const Shapes& shapes) const {
        std::vector<std::string> warnings;
        if (!shapes.firstFailure.empty()) warnings.push_back("with these shapes, " + shapes.firstFailure);
        for (const auto& [remark, text] : remarkWarnings) {
            std::vector<std::string> entries;
            for (const TensorId id : shapes.values.ids()) {
                const Value& value = shapes.values[id];
                if (value.remark == remark) entries.push_back(entries.empty() ? describeRemark(id, value) : "");
            }
            if (!entries.empty()) warnings.push_back(fmt::format("{}: {}", text, listed(entries, "and", 1)));
        }
        return warnings;
    }

    std::shared_ptr<const Program> m_program;
    Shapes m_asStored;
    SharedVector<TensorId, stowage::Tensor> m_tensors;
};

}  // namespace

SizeInference::Size sizeFrom(const StoredTensor& stored, const Value& value) {
    const ElementType type = elementType(value.type);
    SizeInference::Size size{.bytes = value.givenBytes, .dtype = std::string(type.name)};
    if (!value.isFlattened) size.shape = value.shape;
    if (size.bytes) return size;
    const int bits = stored.dataSize ? type.bitsInFile : type.bitsInArena;
    if (stored.dataSize > 0 && value.provenance != Provenance::Resized) {
        size.bytes = stored.dataSize;
    } else if (bits == 0) {
        size.unknownBecause = fmt::format("an element of type {} has no fixed size", type.name);
    } else if (value.shape) {
        size.bytes = packedSize(*value.shape, bits);
    } else {
        size.unknownBecause = value.cause;
    }
    return size;
}

std::shared_ptr<const SizeInference> makeSizeInference(std::shared_ptr<const Program> program, Shapes asStored,
                                                       const Document& document) {
    return std::make_shared<const ModelSizes>(std::move(program), std::move(asStored), document);
}

}  // namespace stowage::tflite
