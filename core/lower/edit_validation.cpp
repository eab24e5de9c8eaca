#include "core/lower/edit_validation.h"

#include "core/lower/problem.h"
#include "core/model/validate.h"

#include <algorithm>

namespace stowage {
namespace {

// One pass over the names is many times quicker than building the tables with which validateNames words the error.
bool hasUniqueName(const Document& document, TensorId id) {
    const Tensor& tensor = document.tensors[id];
    const auto isNamesake = [&](const Tensor& other) { return other.name == tensor.name && &other != &tensor; };
    const auto hasNamesake = [&](const Op& op) { return op.workspace > 0 && workspaceName(op) == tensor.name; };
    return !document.tensors.any(isNamesake) && !document.ops.any(hasNamesake);
}

Status validateTouched(const Document& document, const Edit& undo) {
    std::vector<TensorId> touched = undo.removed;
    for (const auto& entry : undo.replaced) touched.push_back(entry.first);
    if (undo.options && undo.options->alignment != document.options.alignment) {
        for (const TensorId id : document.tensors.ids()) {
            if (document.tensors[id].pin) touched.push_back(id);
        }
    }
    for (const TensorId id : touched) {
        if (auto valid = validateTensor(document, document.tensors[id]); !valid)
            return failAt(document.tensors[id], valid.error());
    }
    const auto wasRenamed = [&](const auto& entry) { return entry.second.name != document.tensors[entry.first].name; };
    if (std::ranges::none_of(undo.replaced, wasRenamed)) return validateOptions(document);
    const bool isOneFreeName = undo.replaced.size() == 1 && hasUniqueName(document, undo.replaced.front().first);
    return isOneFreeName ? validateOptions(document) : validateNames(document);
}

}  // namespace

Status validateAfterEdit(const Document& document, const Edit& undo) {
    constexpr std::size_t mostCheckedInFull = 10'000;
    if (document.tensors.size() > maxTensors) return fail("the limit is {}", counted(maxTensors, "tensor"));
    if (document.tensors.size() <= mostCheckedInFull || undo.graph)
        return validateNames(document).and_then([&] { return buildProblem(document).map([](const Problem&) {}); });
    return undo.inserted.empty() ? validateTouched(document, undo) : Status{};
}

}  // namespace stowage
