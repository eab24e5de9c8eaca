#include "core/plan/ccv/document_info.h"

namespace stowage::ccv {

DocumentInfo::DocumentInfo(const Document& source)
    : document(source), aliases(*resolveViews(source)), owners(aliases.size()) {
    for (const TensorId id : document.tensors.ids()) {
        const Tensor& tensor = document.tensors[id];
        storage.append(storageOf(document, document, aliases, id));
        OwnerUsage& usage = owners[ownerOf(id)];
        usage.input |= tensor.role == Role::Input;
        usage.output |= tensor.role == Role::Output;
        usage.kept |= storage[id].kept;
        usage.zeroed |= tensor.details->zeroed;
    }
    for (const OpId id : document.ops.ids()) {
        const Op& op = document.ops[id];
        if (!op.regions.empty()) continue;
        for (const TensorId output : op.outputs) {
            OwnerUsage& usage = owners[ownerOf(output)];
            usage.writes = {usage.writes ? usage.writes->first : stepOf(id), stepOf(id)};
            usage.writtenInParts |= output != ownerOf(output);
        }
        if (op.inPlace != InPlace::Required) continue;
        for (const TensorId input : op.inputs) owners[ownerOf(input)].mustBeOverwritten = true;
    }
    if (document.options.reuseInForce() != ReuseLevel::Fusion) return;
    const Usage usage(document);
    fusion = fuse({document}, usage, aliases);
    for (const FusionGroup& group : fusion.groups) {
        for (const TensorId tile : group.intermediates) storage[tile].omission = OmissionReason::Tile;
    }
    for (const TensorId prepared : preparedTensors(document, usage)) owners[ownerOf(prepared)].kept = true;
}

bool DocumentInfo::haveOneShape(TensorId a, TensorId b) const {
    const auto shapeOf = [&](TensorId id) {
        return document.tensors[id].details->shape.value_or(TensorShape{sizeOf(id)});
    };
    return sizeOf(a) == sizeOf(b) && shapeOf(a) == shapeOf(b);
}

}  // namespace stowage::ccv
