#include "core/lower/edit_validation.h"

#include "core/lower/problem.h"
#include "core/model/validate.h"

#include <algorithm>

namespace stowage {
namespace {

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
    return std::ranges::any_of(undo.replaced, wasRenamed) ? validateNames(document) : validateOptions(document);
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
