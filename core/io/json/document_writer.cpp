#include "core/io/export.h"
#include "core/io/json/json_writer.h"
#include "core/io/json/options_json.h"
#include "core/io/json/runtime_json.h"
#include "core/io/json/trace_json.h"
#include "core/model/nesting.h"
#include "core/model/sizing.h"
#include "core/tflite/micro/needs.h"

namespace stowage {
namespace {

void writeUnknown(JsonWriter& json, const UnknownFields& fields) {
    for (const auto& [name, value] : fields) json.key(name).raw(value);
}

void writeTracedDetails(JsonWriter& json, const Tensor& tensor) {
    const TensorDetails& details = *tensor.details;
    json.fieldUnless("op_type", details.opType);
    if (details.stack) json.field("stack", indexOf(*details.stack));
    if (details.stream) json.field("stream", formatAddress(*details.stream));
    if (details.freeStack) json.field("free_stack", indexOf(*details.freeStack));
    json.field("free_requested", tensor.freeRequested);
    json.fieldUnless("free_missing", details.freeMissing);
    json.fieldUnless("trace_labels", details.labels);
    json.fieldUnless("older_than_trace", details.olderThanTrace);
    if (const auto& sizes = details.sizesInRuns) json.field("sizes_in_runs", std::vector{(*sizes)[0], (*sizes)[1]});
    if (!details.asRecorded) return;
    json.key("as_recorded").object([&] {
        json.field("size", details.asRecorded->size);
        json.field("steps", details.asRecorded->life);
    });
}

void writeTensor(JsonWriter& json, const Document& document, const Tensor& tensor) {
    const TensorDetails& details = *tensor.details;
    json.field("name", tensor.name);
    json.field("size", tensor.size);
    if (!sizeOf(tensor)) json.field("size", std::nullopt);
    json.field("first", tensor.first);
    json.field("last", tensor.last);
    json.fieldUnless("alignment", tensor.alignment, 1);
    json.field("offset", tensor.pin);
    json.field("recorded_offset", tensor.recordedOffset);
    json.fieldUnless("recorded_arena", tensor.recordedArena);
    if (tensor.pool != defaultPool) json.field("pool", document.pools[tensor.pool]);
    if (tensor.role) json.field("role", roleWords[*tensor.role]);
    json.fieldUnless("zeroed", details.zeroed);
    json.fieldUnless("kernel_scratch", details.isKernelScratch);
    json.field("shape", details.shape);
    json.fieldUnless("dtype", details.dtype);
    json.fieldUnless("layout", details.layout);
    if (details.viewOf) json.field("view_of", document.tensors[*details.viewOf].name);
    json.fieldUnless("view_offset", details.viewOffset);
    json.fieldUnless("source", details.source);
    json.fieldUnless("module", details.module);
    writeTracedDetails(json, tensor);
    if (tensor.category != MemoryCategory::Unknown) json.field("trace_category", memoryCategoryWords[tensor.category]);
    json.fieldUnless("unknown_because", details.unknownBecause);
    json.fieldUnless("what_if", details.whatIf);
    if (details.leftOut) json.field("left_out", omissionWords[*details.leftOut]);
    writeUnknown(json, details.unknown);
}

class GraphWriter {
public:
    GraphWriter(JsonWriter& json, const Document& document) : m_json(json), m_document(document) {
        for (const TensorId id : document.tensors.ids())
            m_tensors[document.tensors[id].details->declaredIn].push_back(id);
    }

    void writeContents(std::optional<Scope> scope) {
        m_json.key("tensors").list(m_tensors[scope], [&](TensorId id) {
            m_json.object([&] { writeTensor(m_json, m_document, m_document.tensors[id]); });
        });
        if (m_document.ops.empty()) return;
        m_json.key("ops").list(opsIn(m_document, scope), [&](OpId id) { m_json.object([&] { writeOp(id); }); });
    }

private:
    void writeNames(std::string_view key, const std::vector<TensorId>& tensors) {
        m_json.key(key).list(tensors, [&](TensorId tensor) { m_json.value(m_document.tensors[tensor].name); });
    }

    void writeOp(OpId id) {
        const Op& op = m_document.ops[id];
        m_json.field("name", op.name);
        m_json.fieldUnless("type", op.type);
        writeNames("inputs", op.inputs);
        writeNames("outputs", op.outputs);
        m_json.fieldUnless("workspace", op.workspace);
        m_json.fieldUnless("view", op.view);
        if (op.inPlace == InPlace::Allowed) m_json.field("inplace", true);
        if (op.inPlace == InPlace::Required) m_json.field("inplace", "required");
        if (op.fusion) m_json.field("fusion", fusionKindWords[*op.fusion]);
        if (op.stage != Stage::Run) m_json.field("stage", stageWords[op.stage]);
        m_json.fieldUnless("barrier", op.barrier);
        writeUnknown(m_json, op.unknown);
        const auto region = [&](Scope scope) { m_json.object([&] { writeRegion(scope); }); };
        if (op.control == Control::Choice) m_json.key("branches").list(scopesOf(m_document, id), region);
        if (op.control != Control::Loop) return;
        m_json.key("body");
        region({id, 0});
    }

    void writeRegion(Scope scope) {
        const Region& region = regionOf(m_document, scope);
        writeContents(scope);
        if (!region.carries.empty()) {
            m_json.key("carry").list(region.carries, [&](const Carry& carry) {
                m_json.object([&] {
                    m_json.field("from", m_document.tensors[carry.from].name);
                    m_json.field("to", m_document.tensors[carry.to].name);
                });
            });
        }
        if (!region.condition.empty()) writeNames("condition", region.condition);
        writeUnknown(m_json, region.unknown);
    }

    JsonWriter& m_json;
    const Document& m_document;
    std::map<std::optional<Scope>, std::vector<TensorId>> m_tensors;
};

}  // namespace

void writeDocumentJson(const Document& document, std::ostream& out) {
    JsonWriter json(out);
    json.object([&] {
        json.field("format", documentFormatName);
        json.field("version", documentVersion);
        json.fieldUnless("name", document.name);
        writeOptions(json, optionsAsSaved(document));
        json.fieldUnless("unbound_dims", unboundDimensions(document));
        json.fieldUnless("excludes", document.excludes);
        json.fieldUnless("replanning_caveat", document.replanningCaveat);
        json.fieldUnless("gaps_ignored", document.gapsIgnored);
        writeUnknown(json, document.unknown);
        GraphWriter(json, document).writeContents(std::nullopt);
        if (document.options.target)
            json.key(documentNeedsKey).onLines().object([&] {
                writeRuntimeNeeds(json, micro::needsOf(document), std::nullopt);
            });
        if (*document.trace != Trace()) writeTrace(json.key("trace"), *document.trace);
    });
}

}  // namespace stowage
