#include "core/plan/ccv/kernels.h"

#include "core/model/nesting.h"

namespace stowage::ccv {

std::vector<Kernel> kernelsIn(const Model& model, std::optional<Scope> scope) {
    std::vector<Kernel> kernels;
    for (const OpId id : opsIn(model.document, scope)) {
        const Op& op = model.document.ops[id];
        const FusionGroup* group = model.fusion.groupOf(id);
        if (!group || group->steps.length() == 1) {
            kernels.push_back({{id}, op.inputs, op.outputs});
        } else if (group->steps.first == stepOf(id)) {
            kernels.push_back({{id}, group->inputs, group->outputs});
        } else {
            kernels.back().ops.push_back(id);
        }
    }
    return kernels;
}

std::vector<std::vector<Node>> predecessorsOf(const Model& model, std::span<const Kernel> kernels) {
    using Accesses = std::map<TensorId, std::vector<std::pair<Node, TensorId>>>;  // By owner.
    const auto overlap = [&](TensorId a, TensorId b) {
        if (a == b || a == model.ownerOf(a) || b == model.ownerOf(b)) return true;
        const Bytes apart = model.aliases[a].offset - model.aliases[b].offset;
        return apart < model.sizeOf(b) && -apart < model.sizeOf(a);
    };
    Accesses reads;
    Accesses writes;
    std::vector<std::vector<Node>> predecessors(kernels.size());
    for (Node node = 0; node < std::ssize(kernels); ++node) {
        const auto waitFor = [&](Accesses& earlier, const std::vector<TensorId>& tensors) {
            for (const TensorId tensor : tensors) {
                for (const auto& [other, named] : earlier[model.ownerOf(tensor)]) {
                    if (overlap(tensor, named)) predecessors[node].push_back(other);
                }
            }
        };
        const Kernel& kernel = kernels[node];
        waitFor(writes, kernel.reads);
        waitFor(writes, kernel.writes);
        waitFor(reads, kernel.writes);
        for (const TensorId tensor : kernel.reads) reads[model.ownerOf(tensor)].emplace_back(node, tensor);
        for (const TensorId tensor : kernel.writes) {
            const TensorId owner = model.ownerOf(tensor);
            if (tensor == owner) reads[owner] = writes[owner] = {};  // Whoever comes next waits for them through us.
            writes[owner].emplace_back(node, tensor);
        }
    }
    return predecessors;
}

}  // namespace stowage::ccv
