#include "core/tflite/micro/scratch.h"

#include <unordered_map>

namespace stowage::micro {
namespace {

Tensor scratchTensor(const OperatorNeeds& op, std::size_t request) {
    const Bytes size = op.scratch[request];
    const std::string number = op.scratch.size() > 1 ? fmt::format(" {}", request + 1) : "";
    return {.name = fmt::format("{} scratch{}", op.name, number),
            .size = size,
            .details = TensorDetails{.shape = TensorShape{size}, .dtype = "uint8", .isKernelScratch = true}};
}

// An operator of a subgraph that is called twice is two ops of the document. They are known by their first result.
std::optional<TensorId> firstResultOf(const Document& document, const Op& op) {
    if (op.outputs.empty() || op.type == "ENTER" || document.tensors[op.outputs.front()].details->isKernelScratch)
        return std::nullopt;
    return op.outputs.front();
}

}  // namespace

Edit scratchEditFor(const Document& document, const RuntimeNeeds& needs) {
    std::unordered_map<std::string_view, const Op*> opsByName;
    for (const Op& op : document.ops) opsByName.emplace(op.name, &op);

    std::vector<Tensor> added;
    std::map<std::optional<TensorId>, std::vector<TensorId>> scratchByResult;
    for (const OperatorNeeds& op : needs.operators) {
        const auto result = opsByName.contains(op.name) ? firstResultOf(document, *opsByName[op.name]) : std::nullopt;
        for (std::size_t request = 0; result && request < op.scratch.size(); ++request) {
            if (op.scratch[request] == 0) continue;
            scratchByResult[result].push_back(static_cast<TensorId>(document.tensors.size() + added.size()));
            added.push_back(scratchTensor(op, request));
        }
    }

    // The new names must differ only from those that stay.
    const auto isOldScratch = [&](TensorId id) { return document.tensors[id].details->isKernelScratch; };
    Document remaining = document;
    std::vector<TensorId> removed;
    for (const TensorId id : document.tensors.ids()) {
        if (!isOldScratch(id)) continue;
        removed.push_back(id);
        remaining.tensors.edit(id).name.clear();
    }
    Edit edit = additionOf(remaining, added);
    edit.removed = std::move(removed);
    for (const OpId id : document.ops.ids()) {
        const Op& op = document.ops[id];
        const auto scratch = scratchByResult.find(firstResultOf(document, op));
        if (scratch == scratchByResult.end() && std::ranges::none_of(op.outputs, isOldScratch)) continue;
        std::vector<TensorId>& outputs = edit.replacedOps.emplace_back(id, op).second.outputs;
        std::erase_if(outputs, isOldScratch);
        if (scratch != scratchByResult.end()) std::ranges::copy(scratch->second, std::back_inserter(outputs));
    }
    return edit;
}

bool hasAllScratch(const Document& document, const RuntimeNeeds& needs) {
    Bytes planned = 0;
    for (const Tensor& tensor : document.tensors) {
        if (tensor.details->isKernelScratch) planned = std::min(planned + sizeOf(tensor).value_or(0), maxBytes);
    }
    return planned == needs.scratch();
}

}  // namespace stowage::micro
