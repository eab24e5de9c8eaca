#include "core/io/tflite/tflite_model.h"

#include "core/tflite/codes.h"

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

std::vector<std::int32_t> subgraphsInOptions(const Operator& op) {
    const auto all = [](const flatbuffers::Vector<std::int32_t>* list) {
        return list ? std::vector<std::int32_t>(list->begin(), list->end()) : std::vector<std::int32_t>();
    };
    if (const auto* call = op.options_as_CallOptions()) return {call->subgraph()};
    if (const auto* call = op.options_as_CallOnceOptions()) return {call->subgraph()};
    if (const auto* choice = op.options_as_IfOptions()) return {choice->then_subgraph(), choice->else_subgraph()};
    if (const auto* loop = op.options_as_WhileOptions()) return {loop->condition_subgraph(), loop->body_subgraph()};
    if (const auto* loop = op.hlo_options_as_HloWhileOptions())
        return {loop->condition_subgraph(), loop->body_subgraph()};
    if (const auto* choice = op.hlo_options_as_HloCaseOptions()) return all(choice->subgraphs());
    if (const auto* call = op.hlo_options_as_HloCustomCallOptions()) return all(call->subgraphs());
    if (const auto* call = op.hlo_options_as_HloCompositeOptions()) return {call->subgraph()};
    if (const auto* reduce = op.hlo_options_as_HloReduceOptions()) return {reduce->subgraph()};
    if (const auto* reduce = op.hlo_options_as_HloReduceWindowOptions()) return {reduce->subgraph()};
    if (const auto* scatter = op.hlo_options_as_HloScatterOptions()) return {scatter->subgraph()};
    if (const auto* sort = op.hlo_options_as_HloSortOptions()) return {sort->subgraph()};
    return {};
}

// Verifies a table and one of its lists of references, but not what those refer to. Returns the list's length.
std::size_t checkedLength(const void* object, flatbuffers::voffset_t field, flatbuffers::Verifier& check) {
    const auto& table = *static_cast<const flatbuffers::Table*>(object);
    if (!table.VerifyTableStart(check) || !table.VerifyOffset(check, field)) rejectDamaged();
    const auto* list = table.GetPointer<const flatbuffers::Vector<flatbuffers::uoffset_t>*>(field);
    if (!check.VerifyVector(list) || !check.EndTable()) rejectDamaged();
    return countOf(list);
}

// This comes before the full verification, which would take long and could not tell a large model from a damaged one.
void refuseOverlongLists(std::string_view bytes, flatbuffers::Verifier check) {
    if (check.VerifyOffset(0) == 0) rejectDamaged();
    const Model* model = GetModel(bytes.data());
    if (checkedLength(model, Model::VT_SUBGRAPHS, check) == 0) reject("the TFLite model has no subgraph");
    std::size_t tensors = 0;
    std::size_t ops = 0;
    for (const SubGraph* graph : *model->subgraphs()) {
        tensors += checkedLength(graph, SubGraph::VT_TENSORS, check);
        ops += checkedLength(graph, SubGraph::VT_OPERATORS, check);
    }
    if (tensors > maxTensors) reject("the limit is {}", counted(maxTensors, "tensor"));
    if (ops > maxOps) reject("the limit is {}", counted(maxOps, "op"));
}

}  // namespace

std::string textOf(const flatbuffers::String* text) {
    return text ? toValidUtf8(text->string_view()) : std::string();
}

ModelFile::ModelFile(std::string_view bytes) : m_bytes(bytes), m_firstTensors{0} {
    refuseOverlongLists(bytes, verifier());
    if (auto check = verifier(); !VerifyModelBuffer(check)) rejectDamaged();
    m_model = GetModel(bytes.data());
    for (const SubGraph* graph : *m_model->subgraphs())
        m_firstTensors.push_back(m_firstTensors.back() + countOf(graph->tensors()));
}

flatbuffers::Verifier ModelFile::verifier() const {
    // A file past 2 GB keeps its weights behind the FlatBuffer proper.
    const std::size_t size = std::min<std::size_t>(m_bytes.size(), FLATBUFFERS_MAX_BUFFER_SIZE - 1);
    flatbuffers::Verifier::Options options;
    options.max_tables = 3 * (maxTensors + maxOps);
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

Operands ModelFile::operandsAt(std::size_t subgraph, const flatbuffers::Vector<std::int32_t>* indices) const {
    Operands operands;
    if (!indices) return operands;
    operands.reserve(indices->size());
    const std::size_t count = m_firstTensors[subgraph + 1] - m_firstTensors[subgraph];
    for (const std::int32_t index : *indices) {
        if (index < -1 || std::cmp_greater_equal(index, count))
            reject("there is no tensor {}; the subgraph has {}", index, count);
        auto& operand = operands.emplace_back();
        if (index >= 0) operand = static_cast<TensorId>(m_firstTensors[subgraph] + index);
    }
    return operands;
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
    constexpr auto callers = std::to_array<std::string_view>(
        {"CALL", "CALL_ONCE", "IF", "WHILE", "STABLEHLO_CASE", "STABLEHLO_COMPOSITE", "STABLEHLO_WHILE"});
    std::vector<std::size_t> subgraphs;
    for (const std::int32_t index : subgraphsInOptions(op)) {
        if (index < 0 || std::cmp_greater_equal(index, subgraphCount()))
            reject("there is no subgraph {}; the model has {}", index, subgraphCount());
        subgraphs.push_back(static_cast<std::size_t>(index));
    }
    if (subgraphs.empty() && std::ranges::count(callers, operatorName(codeOf(op))) > 0)
        reject("it does not say which subgraphs it runs");
    return subgraphs;
}

std::optional<ModelFile::Storage> ModelFile::storageOf(const Tensor& tensor) const {
    if (tensor.external_buffer() != 0) return Storage{.outsideFlatBuffer = true};
    if (tensor.buffer() == 0 && countOf(m_model->buffers()) == 0) return std::nullopt;
    const Buffer& stored = buffer(tensor.buffer());
    if (const auto* data = stored.data(); countOf(data) > 0)
        return Storage{.size = data->size(), .data = reinterpret_cast<const char*>(data->data())};
    if (stored.offset() <= 1) return std::nullopt;
    if (stored.offset() > m_bytes.size() || stored.size() > m_bytes.size() - stored.offset())
        reject("its data lies beyond the end of the file; is the file cut off?");
    return Storage{
        .size = static_cast<Bytes>(stored.size()), .outsideFlatBuffer = true, .data = m_bytes.data() + stored.offset()};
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
    const std::size_t count = tensorCount();
    if (words.size() < header + count || std::cmp_not_equal(words[header - 1], count))
        reject("it does not hold one offset for each of the {}, so TFLite Micro would not load the model",
               counted(count, "tensor"));
    return {words.begin() + header, words.begin() + static_cast<std::ptrdiff_t>(header + count)};
}

}  // namespace stowage::tflite
