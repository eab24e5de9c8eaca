#include "core/io/json/json_fields.h"
#include "core/io/json/options_json.h"
#include "core/io/json/runtime_json.h"
#include "core/io/json/trace_json.h"
#include "core/model/name_table.h"
#include "core/model/shape.h"
#include "core/model/validate.h"
#include "core/torch/categories.h"

#include <deque>
#include <set>
#include <unordered_map>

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
    const Json* body = nullptr;  // These two point into the record that is being read.
    const Json* branches = nullptr;
    std::vector<std::pair<std::string, std::string>> carries;
    std::vector<std::string> condition;
};

InPlace asInPlace(const Json& value) {
    if (value.is_string() && lowerCased(asText(value)) == "required") return InPlace::Required;
    return asFlag(value) ? InPlace::Allowed : InPlace::No;
}

std::vector<JsonField> asRecord(const Json& value) {
    std::vector<JsonField> record;
    for (const auto& [key, member] : asObject(value)) record.push_back({key, member});
    return record;
}

std::pair<std::string, std::string> asCarry(const Json& value) {
    const std::vector<JsonField> record = asRecord(value);
    requireFields(record, {"from", "to"});
    if (record.size() > 2) reject("a carry has only 'from' and 'to'");
    return {asText(*findField(record, "from")), asText(*findField(record, "to"))};
}

Extent asExtent(const Json& value) {
    const std::vector<JsonField> record = asRecord(value);
    requireFields(record, {"size", "steps"});
    return {asSize(*findField(record, "size")), asSteps(*findField(record, "steps"))};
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
    {"kernel_scratch", [](TensorDraft& t, const Json& v) { t.details.isKernelScratch = asFlag(v); }},
    {"zeroed", [](TensorDraft& t, const Json& v) { t.details.zeroed = asFlag(v); }},
    {"shape", [](TensorDraft& t, const Json& v) { t.details.shape = asListOf(v, asInteger); }},
    {"dtype", [](TensorDraft& t, const Json& v) { t.details.dtype = asText(v); }},
    {"layout", [](TensorDraft& t, const Json& v) { t.details.layout = asText(v); }},
    {"view_of", [](TensorDraft& t, const Json& v) { t.viewOf = asText(v); }},
    {"view_offset", [](TensorDraft& t, const Json& v) { t.details.viewOffset = asSize(v); }},
    {"source", [](TensorDraft& t, const Json& v) { t.details.source = asText(v); }},
    {"module", [](TensorDraft& t, const Json& v) { t.details.module = asText(v); }},
    {"unknown_because", [](TensorDraft& t, const Json& v) { t.details.unknownBecause = asText(v); }},
    {"op_type", [](TensorDraft& t, const Json& v) { t.details.opType = asText(v); }},
    {"stack", [](TensorDraft& t, const Json& v) { t.details.stack = asStackId(v); }},
    {"stream", [](TensorDraft& t, const Json& v) { t.details.stream = asAddress(v); }},
    {"free_stack", [](TensorDraft& t, const Json& v) { t.details.freeStack = asStackId(v); }},
    {"free_requested", [](TensorDraft& t, const Json& v) { t.tensor.freeRequested = asInteger(v); }},
    {"free_missing", [](TensorDraft& t, const Json& v) { t.details.freeMissing = asFlag(v); }},
    {"trace_labels", [](TensorDraft& t, const Json& v) { t.details.labels = asListOf(v, asText); }},
    {"older_than_trace", [](TensorDraft& t, const Json& v) { t.details.olderThanTrace = asFlag(v); }},
    {"as_recorded", [](TensorDraft& t, const Json& v) { t.details.asRecorded = asExtent(v); }},
    {"trace_category", [](TensorDraft& t, const Json& v) { t.tensor.category = asKeyword(v, memoryCategoryWords); }},
    {"sizes_in_runs", [](TensorDraft& t, const Json& v) { t.details.sizesInRuns = asPairOf(v, asSize); }},
    {"what_if", [](TensorDraft& t, const Json& v) { t.details.whatIf = asFlag(v); }},
    {"left_out", [](TensorDraft& t, const Json& v) { t.details.leftOut = asKeyword(v, omissionWords); }},
});

constexpr auto opRules = std::to_array<FieldRule<OpDraft>>({
    {"name", [](OpDraft& o, const Json& v) { o.op.name = asText(v); }},
    {"type", [](OpDraft& o, const Json& v) { o.op.type = asText(v); }},
    {"inputs", [](OpDraft& o, const Json& v) { o.inputs = asListOf(v, asText); }},
    {"outputs", [](OpDraft& o, const Json& v) { o.outputs = asListOf(v, asText); }},
    {"workspace", [](OpDraft& o, const Json& v) { o.op.workspace = asSize(v); }},
    {"view", [](OpDraft& o, const Json& v) { o.op.view = asFlag(v); }},
    {"inplace", [](OpDraft& o, const Json& v) { o.op.inPlace = asInPlace(v); }},
    {"fusion", [](OpDraft& o, const Json& v) { o.op.fusion = asKeyword(v, fusionKindWords); }},
    {"stage", [](OpDraft& o, const Json& v) { o.op.stage = asKeyword(v, stageWords); }},
    {"barrier", [](OpDraft& o, const Json& v) { o.op.barrier = asFlag(v); }},
    {"body", [](OpDraft& o, const Json& v) { o.body = &v; }},
    {"branches", [](OpDraft& o, const Json& v) { o.branches = &v; }},
});

constexpr auto loopRules = std::to_array<FieldRule<OpDraft>>({
    {"carry", [](OpDraft& o, const Json& v) { o.carries = asListOf(v, asCarry); }},
    {"condition", [](OpDraft& o, const Json& v) { o.condition = asListOf(v, asText); }},
});

constexpr auto documentRules = std::to_array<FieldRule<Document>>({
    {"format", [](Document&, const Json&) {}},
    {"version", [](Document&, const Json&) {}},
    {"name", [](Document& d, const Json& v) { d.name = asText(v); }},
    {"excludes", [](Document& d, const Json& v) { d.excludes = asText(v); }},
    {"replanning_caveat", [](Document& d, const Json& v) { d.replanningCaveat = asText(v); }},
    {"unbound_dims", readUnboundDimensions},
    {"trace", [](Document& d, const Json& v) { d.trace = asTrace(v); }},
    {documentNeedsKey, [](Document& d, const Json& v) { d.savedNeeds = asRuntimeNeeds(v); }},
    {"gaps_ignored", [](Document& d, const Json& v) { d.gapsIgnored = asFlag(v); }},
});

class DocumentReader {
public:
    Import read(std::string_view text, const ReadContext& context) {
        const JsonHandlers handlers{
            .records = {{"tensors", [this](JsonRecord record) { add(readTensor(record, m_document.tensors.size())); }},
                        {"ops", [this](JsonRecord record) { readOp(record); }}},
            .member = [this](const JsonField& field) { readMember(field); }};
        const auto lists = streamJson(text, handlers, context);
        if (std::ranges::find(lists, "tensors") == lists.end()) reject("'tensors' is missing");
        for (TensorDraft& draft : m_innerTensors) add(std::move(draft));
        resolveNames();
        resolveAmbiguousFields();
        for (const Tensor& tensor : m_document.tensors)
            atPlace([&] { return "tensor " + inQuotes(tensor.name); },
                    [&] { checkStack(*m_document.trace, std::max(tensor.details->stack, tensor.details->freeStack)); });
        for (const TracedDevice& device : m_document.trace->devices) addPool(m_document, device.pool);
        addBoundDimensions(m_document);
        orReject(validateNames(m_document));

        if (!m_document.trace->devices.empty() && m_document.trace->phases.empty()) categorise(m_document);
        takeOrderFromSavedOptions(m_document);
        ImportedDocument import{.document = std::move(m_document), .origin = FileOrigin::Document};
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
        if (field.key == "target" || field.key == "checkpoint") {
            m_ambiguous.emplace_back(field.key, field.value);
        } else if (!readField(documentRules, field, m_document) && !readOption(field, m_document.options)) {
            keep(field, m_document.unknown, "");
        }
    }

    // These two options are newer than the format, and users have fields of their own with such names. A document has a
    // target only together with its needs, and checkpoints only together with the phases of its trace.
    void resolveAmbiguousFields() {
        for (const auto& [key, value] : m_ambiguous) {
            const bool isOption =
                key == "target" ? !m_document.savedNeeds->target.empty() : !m_document.trace->phases.empty();
            if (isOption) {
                readOption({key, value}, m_document.options);
            } else {
                keep({key, value}, m_document.unknown, "");
            }
        }
    }

    TensorDraft readTensor(JsonRecord record, std::size_t index) {
        const auto place = [&] { return nameRecord("tensor", record, index); };
        return atPlace(place, [&] {
            TensorDraft draft;
            for (const JsonField& field : record) {
                if (!readField(tensorRules, field, draft)) keep(field, draft.details.unknown, " of a tensor");
            }
            requireFields(record, {"name"});
            if (draft.details.viewOffset != 0 && !draft.viewOf) reject("'view_offset' needs 'view_of'");
            if (draft.pool) draft.tensor.pool = addPool(m_document, *draft.pool);
            draft.tensor.details = internDetails(std::move(draft.details));
            if (findField(record, "size") || sizeOf(draft.tensor)) return draft;
            if (const std::string& dtype = draft.tensor.details->dtype; !dtype.empty() && !bitsOf(dtype))
                reject("'size' is missing, and {} is no dtype such as float32 or int8", inQuotes(dtype));
            reject("'size' is missing, and there is no 'shape' with a known 'dtype' to give it");
        });
    }

    // The blocks of a trace that have the same stack usually have the same details too, so they share one copy.
    Sparse<TensorDetails> internDetails(TensorDetails details) {
        if (!details.stack) return details;
        Sparse<TensorDetails>& latest = m_detailsByStack[*details.stack];
        if (*latest != details) latest = std::move(details);
        return latest;
    }

    void add(TensorDraft draft) {
        const TensorId id = addTensor(m_document, std::move(draft.tensor));
        if (draft.viewOf) m_views.emplace_back(id, std::move(*draft.viewOf));
    }

    void readOp(JsonRecord record) {
        const auto id = static_cast<OpId>(m_ops.size());
        const auto place = [&] { return nameRecord("op", record, indexOf(id)); };
        atPlace(place, [&] {
            if (m_ops.size() >= maxOps) reject("the limit is {}", counted(maxOps, "op"));
            OpDraft& draft = m_ops.emplace_back();
            for (const JsonField& field : record) {
                if (!readField(opRules, field, draft)) keep(field, draft.op.unknown, " of an op");
            }
            requireFields(record, {"name"});
            if (draft.op.name.empty()) reject("the name is empty");
            if (draft.body || draft.branches) readRegions(id, draft);
        });
    }

    void readRegions(OpId id, OpDraft& draft) {
        if (draft.body && draft.branches) reject("it has both 'body' and 'branches'; nest one inside the other");
        if (draft.op.view || draft.op.inPlace != InPlace::No)
            reject("a loop or a choice is no view and does not run in place; mark the ops inside it");
        if (++m_depth > maxNesting) reject("the limit is {} levels of nesting", maxNesting);
        draft.op.control = draft.body ? Control::Loop : Control::Choice;
        if (draft.body) {
            atPlace([] { return "body"; }, [&] { readRegion(id, draft, *draft.body); });
        } else {
            const auto place = [&] { return fmt::format("branch {}", draft.op.regions.size() + 1); };
            for (const Json& branch : asList(*draft.branches)) atPlace(place, [&] { readRegion(id, draft, branch); });
            if (draft.op.regions.empty()) reject("'branches' is empty");
        }
        --m_depth;
    }

    void readRegion(OpId id, OpDraft& draft, const Json& object) {
        const Scope scope{id, static_cast<std::uint32_t>(draft.op.regions.size())};
        Region region{.steps = {.first = static_cast<Step>(m_ops.size())}};
        const std::vector<JsonField> record = asRecord(object);
        for (const JsonField& field : record) {
            const bool known =
                field.key == "tensors" || field.key == "ops" || (draft.body && readField(loopRules, field, draft));
            if (!known) keep(field, region.unknown, " of a body or a branch");
        }
        if (const Json* tensors = findField(record, "tensors"); tensors && !tensors->is_null()) {
            std::size_t index = 0;
            for (const Json& tensor : asList(*tensors)) {
                TensorDraft& inner = m_innerTensors.emplace_back(readTensor(asRecord(tensor), index++));
                inner.tensor.details.set(&TensorDetails::declaredIn, scope);
            }
        }
        requireFields(record, {"ops"});
        for (const Json& op : asList(*findField(record, "ops"))) readOp(asRecord(op));
        region.steps.last = static_cast<Step>(m_ops.size()) - 1;
        if (region.steps.length() == 0) reject("it holds no ops");
        draft.op.regions.push_back(std::move(region));
    }

    void resolveNames() {
        if (m_views.empty() && m_ops.empty()) return;
        const auto table = TensorNames::filled(m_document.tensors);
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
            Op& op = draft.op;
            const auto operand = [&](const std::string& name) { return find(name, "op", op.name); };
            std::ranges::transform(draft.inputs, std::back_inserter(op.inputs), operand);
            std::ranges::transform(draft.outputs, std::back_inserter(op.outputs), operand);
            for (const auto& [from, to] : draft.carries) op.regions[0].carries.push_back({operand(from), operand(to)});
            for (const std::string& name : draft.condition) op.regions[0].condition.push_back(operand(name));
            addOp(m_document, std::move(op));
        }
    }

    Document m_document;
    std::deque<OpDraft> m_ops;                // A draft stays where it is while the ops inside it are added.
    std::vector<TensorDraft> m_innerTensors;  // The tensors of regions get ids after those of the top level.
    int m_depth = 0;
    std::vector<std::pair<std::string, Json>> m_ambiguous;
    std::vector<std::pair<TensorId, std::string>> m_views;
    std::set<std::string> m_unknown;
    std::unordered_map<StackId, Sparse<TensorDetails>> m_detailsByStack;
};

}  // namespace

Import readDocumentJson(std::string_view text, const ReadContext& context) {
    return DocumentReader().read(text, context);
}

}  // namespace stowage
