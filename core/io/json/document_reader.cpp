#include "core/io/json/json_fields.h"
#include "core/model/name_table.h"
#include "core/model/validate.h"

#include <set>

namespace stowage {
namespace {

// Names are kept as text until the whole file is read, since they may refer forwards.
struct TensorDraft {
    Tensor tensor;
    TensorDetails details;
    std::optional<std::string> pool;
    std::optional<std::string> viewOf;
};

struct OpDraft {
    Op op;
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
};

template <class Read>
auto asListOf(const Json& value, Read read) {
    std::vector<decltype(read(value))> list;
    for (const Json& element : asList(value)) list.push_back(read(element));
    return list;
}

constexpr auto tensorRules = std::to_array<FieldRule<TensorDraft>>({
    {"name", [](TensorDraft& t, const Json& v) { t.tensor.name = asText(v); }},
    {"size", [](TensorDraft& t, const Json& v) { t.tensor.size = asSize(v); }},
    {"first", [](TensorDraft& t, const Json& v) { t.tensor.first = asInteger(v); }},
    {"last", [](TensorDraft& t, const Json& v) { t.tensor.last = asInteger(v); }},
    {"alignment", [](TensorDraft& t, const Json& v) { t.tensor.alignment = asSize(v); }},
    {"offset", [](TensorDraft& t, const Json& v) { t.tensor.pin = asSize(v); }},
    {"recorded_offset", [](TensorDraft& t, const Json& v) { t.tensor.recordedOffset = asSize(v); }},
    {"recorded_arena", [](TensorDraft& t, const Json& v) { t.tensor.recordedArena = arenaNumber(asInteger(v)); }},
    {"pool", [](TensorDraft& t, const Json& v) { t.pool = asText(v); }},
    {"role", [](TensorDraft& t, const Json& v) { t.tensor.role = asKeyword(v, roleWords); }},
    {"zeroed", [](TensorDraft& t, const Json& v) { t.details.zeroed = asFlag(v); }},
    {"shape", [](TensorDraft& t, const Json& v) { t.details.shape = asListOf(v, asInteger); }},
    {"dtype", [](TensorDraft& t, const Json& v) { t.details.dtype = asText(v); }},
    {"layout", [](TensorDraft& t, const Json& v) { t.details.layout = asText(v); }},
    {"view_of", [](TensorDraft& t, const Json& v) { t.viewOf = asText(v); }},
    {"view_offset", [](TensorDraft& t, const Json& v) { t.details.viewOffset = asSize(v); }},
    {"source", [](TensorDraft& t, const Json& v) { t.details.source = asText(v); }},
    {"what_if", [](TensorDraft& t, const Json& v) { t.details.whatIf = asFlag(v); }},
    {"left_out", [](TensorDraft& t, const Json& v) { t.details.leftOut = asKeyword(v, omissionWords); }},
});

constexpr auto opRules = std::to_array<FieldRule<OpDraft>>({
    {"name", [](OpDraft& o, const Json& v) { o.op.name = asText(v); }},
    {"type", [](OpDraft& o, const Json& v) { o.op.type = asText(v); }},
    {"inputs", [](OpDraft& o, const Json& v) { o.inputs = asListOf(v, asText); }},
    {"outputs", [](OpDraft& o, const Json& v) { o.outputs = asListOf(v, asText); }},
    {"workspace", [](OpDraft& o, const Json& v) { o.op.workspace = asSize(v); }},
});

constexpr auto documentRules = std::to_array<FieldRule<Document>>({
    {"format", [](Document&, const Json&) {}},
    {"version", [](Document&, const Json&) {}},
    {"name", [](Document& d, const Json& v) { d.name = asText(v); }},
    {"excludes", [](Document& d, const Json& v) { d.excludes = asText(v); }},
    {"gaps_ignored", [](Document& d, const Json& v) { d.gapsIgnored = asFlag(v); }},
});

// Other fields that we do not act on can only cost bytes. Passing over these would make the plan wrong.
void refuseIfUnsafeToIgnore(const JsonField& field) {
    if (field.key == "body" || field.key == "branches") reject("{}: loops and branches cannot be planned", field.key);
    if (field.key == "inplace" && field.value == "required") reject("inplace: required in-place ops cannot be planned");
}

class DocumentReader {
public:
    Import read(std::string_view text, const ReadContext& context) {
        const JsonHandlers handlers{.records = {{"tensors", [this](JsonRecord record) { readTensor(record); }},
                                                {"ops", [this](JsonRecord record) { readOp(record); }}},
                                    .member = [this](const JsonField& field) { readMember(field); }};
        const auto lists = streamJson(text, handlers, context);
        if (std::ranges::find(lists, "tensors") == lists.end()) reject("'tensors' is missing");
        resolveNames();
        orReject(validateNames(m_document));

        Import import{.document = std::move(m_document), .isDocument = true};
        for (const std::string& pool : addPoolsNamedInOptions(import.document))
            import.warnings.push_back(fmt::format("the options name pool {}, which has no tensors", inQuotes(pool)));
        if (!m_unknown.empty()) {
            const std::vector names(m_unknown.begin(), m_unknown.end());
            import.warnings.push_back("unknown fields are kept, but have no effect: " + listed(names));
        }
        return import;
    }

private:
    void keep(const JsonField& field, UnknownFields& fields, std::string_view whose) {
        fields.emplace_back(field.key, field.value.dump());
        m_unknown.insert(fmt::format("{}{}", inQuotes(field.key), whose));
    }

    void readMember(const JsonField& field) {
        if (!readField(documentRules, field, m_document) && !readOption(field, m_document.options))
            keep(field, m_document.unknown, "");
    }

    void readTensor(JsonRecord record) {
        const auto place = [&] { return nameRecord("tensor", record, m_document.tensors.size()); };
        atPlace(place, [&] {
            TensorDraft draft;
            for (const JsonField& field : record) {
                if (!readField(tensorRules, field, draft)) keep(field, draft.details.unknown, " of a tensor");
            }
            requireFields(record, {"name"});
            if (draft.details.viewOffset != 0 && !draft.viewOf) reject("'view_offset' needs 'view_of'");
            if (draft.pool) draft.tensor.pool = addPool(m_document, *draft.pool);
            draft.tensor.details = std::move(draft.details);
            if (!findField(record, "size") && !sizeOf(draft.tensor))
                reject("'size' is missing, and there is no 'shape' with a known 'dtype' to give it");
            const TensorId id = addTensor(m_document, std::move(draft.tensor));
            if (draft.viewOf) m_views.emplace_back(id, std::move(*draft.viewOf));
        });
    }

    void readOp(JsonRecord record) {
        const auto place = [&] { return nameRecord("op", record, m_ops.size()); };
        atPlace(place, [&] {
            OpDraft draft;
            for (const JsonField& field : record) {
                refuseIfUnsafeToIgnore(field);
                if (!readField(opRules, field, draft)) keep(field, draft.op.unknown, " of an op");
            }
            requireFields(record, {"name"});
            if (draft.op.name.empty()) reject("the name is empty");
            if (m_ops.size() >= maxOps) reject("the limit is {}", counted(maxOps, "op"));
            m_ops.push_back(std::move(draft));
        });
    }

    void resolveNames() {
        if (m_views.empty() && m_ops.empty()) return;
        NameTable table(m_document.tensors);
        for (const TensorId id : m_document.tensors.ids()) table.add(id);
        const auto find = [&](const std::string& name, std::string_view kind, const std::string& user) {
            const auto id = table.find(name);
            if (!id) reject("{} {}: there is no tensor {}", kind, inQuotes(user), inQuotes(name));
            return *id;
        };
        for (const auto& [id, base] : m_views) {
            const TensorId baseId = find(base, "tensor", m_document.tensors[id].name);
            m_document.tensors.edit(id).details.set(&TensorDetails::viewOf, baseId);
        }
        for (OpDraft& draft : m_ops) {
            for (const std::string& name : draft.inputs) draft.op.inputs.push_back(find(name, "op", draft.op.name));
            for (const std::string& name : draft.outputs) draft.op.outputs.push_back(find(name, "op", draft.op.name));
            addOp(m_document, std::move(draft.op));
        }
    }

    Document m_document;
    std::vector<OpDraft> m_ops;
    std::vector<std::pair<TensorId, std::string>> m_views;
    std::set<std::string> m_unknown;
};

}  // namespace

Import readDocumentJson(std::string_view text, const ReadContext& context) {
    return DocumentReader().read(text, context);
}

}  // namespace stowage
