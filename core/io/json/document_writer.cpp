#include "core/io/export.h"
#include "core/io/json/json_writer.h"

namespace stowage {
namespace {

void writeUnknown(JsonWriter& json, const UnknownFields& fields) {
    for (const auto& [name, value] : fields) json.key(name).raw(value);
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
    if (details.shape) json.key("shape").list(*details.shape, [&](std::int64_t length) { json.value(length); });
    json.fieldUnless("dtype", details.dtype);
    json.fieldUnless("layout", details.layout);
    if (details.viewOf) json.field("view_of", document.tensors[*details.viewOf].name);
    json.fieldUnless("view_offset", details.viewOffset);
    json.fieldUnless("source", details.source);
    json.fieldUnless("what_if", details.whatIf);
    if (details.leftOut) json.field("left_out", omissionWords[*details.leftOut]);
    writeUnknown(json, details.unknown);
}

void writeOp(JsonWriter& json, const Document& document, const Op& op) {
    const auto name = [&](TensorId tensor) { json.value(document.tensors[tensor].name); };
    json.field("name", op.name);
    json.fieldUnless("type", op.type);
    json.key("inputs").list(op.inputs, name);
    json.key("outputs").list(op.outputs, name);
    json.fieldUnless("workspace", op.workspace);
    writeUnknown(json, op.unknown);
}

}  // namespace

void writeDocumentJson(const Document& document, std::ostream& out) {
    JsonWriter json(out);
    json.object([&] {
        json.field("format", documentFormatName);
        json.field("version", documentVersion);
        json.fieldUnless("name", document.name);
        writeOptions(json, document.options);
        json.fieldUnless("excludes", document.excludes);
        json.fieldUnless("gaps_ignored", document.gapsIgnored);
        writeUnknown(json, document.unknown);
        json.key("tensors").list(
            document.tensors, [&](const Tensor& tensor) { json.object([&] { writeTensor(json, document, tensor); }); });
        if (document.ops.empty()) return;
        json.key("ops").list(document.ops, [&](const Op& op) { json.object([&] { writeOp(json, document, op); }); });
    });
}

}  // namespace stowage
