#include "core/plan/ccv/model.h"

namespace stowage::ccv {

Model::Model(const Document& source) : document(source), aliases(*resolveViews(source)), families(aliases.size()) {
    for (const TensorId id : document.tensors.ids()) {
        const Tensor& tensor = document.tensors[id];
        storage.append(storageOf(document, document, aliases, id));
        Family& family = families[ownerOf(id)];
        family.input = family.input || tensor.role == Role::Input;
        family.output = family.output || tensor.role == Role::Output;
        family.kept = family.kept || storage[id].kept;
        family.zeroed = family.zeroed || tensor.details->zeroed;
    }
    for (const OpId id : document.ops.ids()) {
        const Op& op = document.ops[id];
        if (!op.regions.empty()) continue;
        for (const TensorId output : op.outputs) {
            Family& family = families[ownerOf(output)];
            family.writes = {family.writes ? family.writes->first : stepOf(id), stepOf(id)};
            family.writtenInParts = family.writtenInParts || output != ownerOf(output);
        }
        if (op.inPlace != InPlace::Required) continue;
        for (const TensorId input : op.inputs) families[ownerOf(input)].mustBeOverwritten = true;
    }
    if (document.options.reuseInForce() != ReuseLevel::Fusion) return;
    const Usage usage(document);
    fusion = fuse({document}, usage, aliases);
    for (const FusionGroup& group : fusion.groups) {
        for (const TensorId tile : group.intermediates) storage[tile].omission = OmissionReason::Tile;
    }
    for (const TensorId prepared : preparedTensors(document, usage)) families[ownerOf(prepared)].kept = true;
}

bool Model::haveOneShape(TensorId a, TensorId b) const {
    const auto shapeOf = [&](TensorId id) {
        return document.tensors[id].details->shape.value_or(TensorShape{sizeOf(id)});
    };
    return sizeOf(a) == sizeOf(b) && shapeOf(a) == shapeOf(b);
}

}  // namespace stowage::ccv
