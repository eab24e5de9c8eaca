#pragma once

#include "core/io/reader.h"
#include "core/tflite/program.h"

#include <tflite_generated.h>

namespace stowage::tflite {

template <class T>
std::size_t countOf(const flatbuffers::Vector<T>* vector) {
    return vector ? vector->size() : 0;
}

inline constexpr std::string_view offlinePlanName = "OfflineMemoryAllocation";

std::string textOf(const flatbuffers::String* text);

// A TFLite file that has passed the FlatBuffers verifier. The verifier cannot check indices from one table into
// another, so they are checked here on use. The bytes must outlive the ModelFile.
class ModelFile {
public:
    explicit ModelFile(std::string_view bytes);

    std::size_t subgraphCount() const { return countOf(m_model->subgraphs()); }
    const SubGraph& subgraph(std::size_t index) const;

    std::size_t tensorCount() const { return m_firstTensors.back(); }

    // Tensors are numbered through all subgraphs, in file order.
    Operands operandsAt(std::size_t subgraph, const flatbuffers::Vector<std::int32_t>* indices) const;

    int codeOf(const Operator& op) const;
    std::string typeOf(const Operator& op) const;
    std::vector<std::size_t> subgraphsCalledBy(const Operator& op) const;

    struct Storage {
        Bytes size = 0;
        bool outsideFlatBuffer = false;
        const char* data = nullptr;  // Null if the data is in another file.
    };

    // Returns nothing for a tensor that is not a constant.
    std::optional<Storage> storageOf(const Tensor& tensor) const;

    // Returns each tensor's offset, or -1, from the OfflineMemoryAllocation entry. It is empty without that entry.
    std::vector<std::int32_t> offlinePlan() const;

    flatbuffers::Verifier verifier() const;

private:
    const OperatorCode& operatorCode(const Operator& op) const;
    const Buffer& buffer(std::uint32_t index) const;

    std::string_view m_bytes;
    const Model* m_model = nullptr;
    std::vector<std::size_t> m_firstTensors;  // Each subgraph's first tensor id, and then the total.
};

}  // namespace stowage::tflite
