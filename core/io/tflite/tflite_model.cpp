#include "core/io/tflite/tflite_model.h"

#include "core/io/tflite/tflite_codes.h"

namespace stowage::tflite {
namespace {

template <class T>
const T& entry(const flatbuffers::Vector<flatbuffers::Offset<T>>* vector, std::size_t index, std::string_view what) {
    if (index >= countOf(vector)) reject("there is no {} {}; the model has {}", what, index, countOf(vector));
    return *vector->Get(static_cast<flatbuffers::uoffset_t>(index));
}

[[noreturn]] void rejectDamaged() {
    reject("the TFLite model is damaged or cut off: its tables point outside the file");
}

}  // namespace

std::string textOf(const flatbuffers::String* text) {
    return text ? toValidUtf8(text->string_view()) : std::string();
}

ModelFile::ModelFile(std::string_view bytes) : m_bytes(bytes), m_firstTensors{0} {
    if (auto check = verifier(); !VerifyModelBuffer(check)) rejectDamaged();
    m_model = GetModel(bytes.data());
    if (subgraphCount() == 0) reject("the TFLite model has no subgraph");
    for (const SubGraph* graph : *m_model->subgraphs())
        m_firstTensors.push_back(m_firstTensors.back() + countOf(graph->tensors()));
    if (m_firstTensors.back() > maxTensors) reject("the limit is {}", counted(maxTensors, "tensor"));
}

flatbuffers::Verifier ModelFile::verifier() const {
    // A file past 2 GB keeps its weights behind the FlatBuffer proper.
    const std::size_t size = std::min<std::size_t>(m_bytes.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1);
    flatbuffers::Verifier::Options options;
    options.max_tables = 2 * maxTensors + maxOps;
    return flatbuffers::Verifier(reinterpret_cast<const std::uint8_t*>(m_bytes.data()), size, options);
}

const SubGraph& ModelFile::subgraph(std::size_t index) const {
    return entry(m_model->subgraphs(), index, "subgraph");
}

const OperatorCode& ModelFile::operatorCode(const Operator& op) const {
    return entry(m_model->operator_codes(), op.opcode_index(), "operator code");
}

const Buffer& ModelFile::buffer(std::uint32_t index) const {
    return entry(m_model->buffers(), index, "buffer");
}

std::vector<TensorId> ModelFile::tensorsAt(std::size_t subgraph,
                                           const flatbuffers::Vector<std::int32_t>* indices) const {
    std::vector<TensorId> tensors;
    if (!indices) return tensors;
    const std::size_t count = m_firstTensors[subgraph + 1] - m_firstTensors[subgraph];
    for (const std::int32_t index : *indices) {
        if (index == -1) continue;
        if (index < 0 || std::cmp_greater_equal(index, count))
            reject("there is no tensor {}; the subgraph has {}", index, count);
        tensors.push_back(static_cast<TensorId>(m_firstTensors[subgraph] + index));
    }
    return tensors;
}

int ModelFile::codeOf(const Operator& op) const {
    const OperatorCode& code = operatorCode(op);
    return std::max<int>(code.narrow_builtin_code(), code.builtin_code());
}

std::string ModelFile::typeOf(const Operator& op) const {
    std::string custom = codeOf(op) == customOp ? textOf(operatorCode(op).custom_code()) : "";
    return custom.empty() ? operatorName(codeOf(op)) : custom;
}

std::vector<std::size_t> ModelFile::subgraphsCalledBy(const Operator& op) const {
    const int code = codeOf(op);
    if (code != ifOp && code != whileOp && code != callOnceOp) return {};
    constexpr flatbuffers::voffset_t optionsField = 4 + 2 * 4;
    const auto& table = reinterpret_cast<const flatbuffers::Table&>(op);
    flatbuffers::Verifier check = verifier();
    if (!table.VerifyOffset(check, optionsField)) rejectDamaged();
    const auto* called = table.GetPointer<const CalledSubgraphs*>(optionsField);
    if (!called) reject("it does not say which subgraphs it runs");
    if (!called->Verify(check)) rejectDamaged();
    std::vector<std::size_t> subgraphs{static_cast<std::uint32_t>(called->first())};
    if (code != callOnceOp) subgraphs.push_back(static_cast<std::uint32_t>(called->second()));
    return subgraphs;
}

std::optional<ModelFile::Storage> ModelFile::storageOf(const Tensor& tensor) const {
    if (tensor.external_buffer() != 0) return Storage{.outsideFlatBuffer = true};
    if (tensor.buffer() == 0 && countOf(m_model->buffers()) == 0) return std::nullopt;
    const Buffer& stored = buffer(tensor.buffer());
    if (countOf(stored.data()) > 0) return Storage{.size = stored.data()->size()};
    if (stored.offset() <= 1) return std::nullopt;
    if (stored.offset() > m_bytes.size() || stored.size() > m_bytes.size() - stored.offset())
        reject("its data lies beyond the end of the file; is the file cut off?");
    return Storage{.size = static_cast<Bytes>(stored.size()), .outsideFlatBuffer = true};
}

std::vector<std::int32_t> ModelFile::offlinePlan() const {
    const Metadata* found = nullptr;  // The runtime takes the last entry of that name.
    if (const auto* entries = m_model->metadata()) {
        for (const Metadata* metadata : *entries) {
            if (textOf(metadata->name()) == offlinePlanName) found = metadata;
        }
    }
    if (!found) return {};
    const auto* data = buffer(found->buffer()).data();
    std::vector<std::int32_t> words(countOf(data) / sizeof(std::int32_t));
    if (!words.empty()) std::memcpy(words.data(), data->data(), words.size() * sizeof(std::int32_t));
    for (std::int32_t& word : words) word = flatbuffers::EndianScalar(word);
    constexpr std::size_t header = 3;  // A version, a subgraph count and the number of offsets.
    const std::size_t count = m_firstTensors.back();
    if (words.size() < header + count || std::cmp_not_equal(words[header - 1], count))
        reject("it does not hold one offset for each of the {}, so TFLite Micro would not load the model",
               counted(count, "tensor"));
    return {words.begin() + header, words.begin() + static_cast<std::ptrdiff_t>(header + count)};
}

}  // namespace stowage::tflite
