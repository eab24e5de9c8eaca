#include "core/model/edit.h"

#include "core/model/document_kind.h"
#include "core/model/nesting.h"

#include <unordered_map>
#include <unordered_set>

namespace stowage {
namespace {

using Renumbering = IdVector<TensorId, TensorId>;

// Only the tensors and ops that name a moved tensor are written to, so that the others go on sharing their storage.
void renumberReferences(Document& document, const Renumbering& newIds) {
    for (const TensorId id : document.tensors.ids()) {
        const auto base = document.tensors[id].details->viewOf;
        if (base && newIds[*base] != *base)
            document.tensors.edit(id).details.set(&TensorDetails::viewOf, newIds[*base]);
    }
    for (const OpId id : document.ops.ids()) {
        bool namesOne = false;
        forEachNamedTensor(document.ops[id], [&](TensorId tensor) { namesOne = namesOne || newIds[tensor] != tensor; });
        if (namesOne) forEachNamedTensor(document.ops.edit(id), [&](TensorId& tensor) { tensor = newIds[tensor]; });
    }
}

void insert(Document& document, std::vector<std::pair<TensorId, Tensor>> inserted) {
    if (inserted.empty() || indexOf(inserted.front().first) == document.tensors.size()) {
        for (auto& entry : inserted) document.tensors.append(std::move(entry.second));
        return;
    }
    const std::size_t count = document.tensors.size() + inserted.size();
    Renumbering newIds;
    for (const TensorId id : IdRange<TensorId>(count)) {
        if (!std::ranges::binary_search(inserted, id, {}, [](const auto& entry) { return entry.first; }))
            newIds.append(id);
    }
    renumberReferences(document, newIds);
    const auto old = document.tensors;
    document.tensors.truncate(indexOf(inserted.front().first));
    auto next = inserted.begin();
    for (std::size_t index = document.tensors.size(); index < count; ++index) {
        if (next != inserted.end() && indexOf(next->first) == index) {
            document.tensors.append(std::move(next++->second));
        } else {
            document.tensors.append(old[static_cast<TensorId>(index - (next - inserted.begin()))]);
        }
    }
}

std::vector<std::pair<TensorId, Tensor>> remove(Document& document, std::span<const TensorId> removed) {
    std::vector<std::pair<TensorId, Tensor>> taken;
    for (const TensorId id : removed) taken.emplace_back(id, document.tensors[id]);
    if (removed.empty() || indexOf(removed.front()) + removed.size() == document.tensors.size()) {
        document.tensors.truncate(document.tensors.size() - removed.size());
        return taken;
    }
    Renumbering newIds;
    for (const TensorId id : document.tensors.ids()) {
        const auto removedBefore = std::ranges::lower_bound(removed, id) - removed.begin();
        newIds.append(static_cast<TensorId>(indexOf(id) - removedBefore));
    }
    renumberReferences(document, newIds);
    const auto old = document.tensors;
    document.tensors.truncate(indexOf(removed.front()));
    for (const TensorId id : old.ids()) {
        if (id > removed.front() && !std::ranges::binary_search(removed, id)) document.tensors.append(old[id]);
    }
    return taken;
}

}  // namespace

Edit applyEdit(Document& document, Edit edit) {
    if (edit.graph) std::swap(static_cast<TensorGraph&>(document), *edit.graph);
    std::vector<TensorId> insertedIds;
    insertedIds.reserve(edit.inserted.size());
    for (const auto& entry : edit.inserted) insertedIds.push_back(entry.first);
    insert(document, std::move(edit.inserted));
    for (auto& [id, tensor] : edit.replaced) std::swap(document.tensors.edit(id), tensor);
    for (auto& [id, op] : edit.replacedOps) std::swap(document.ops.edit(id), op);
    if (edit.options) std::swap(document.options, *edit.options);
    if (edit.order) std::swap(document.order, *edit.order);
    if (edit.pools) std::swap(document.pools, *edit.pools);
    edit.inserted = remove(document, edit.removed);
    edit.removed = std::move(insertedIds);
    return edit;
}

Edit withRecordedExtents(const Document& document, Edit edit) {
    if (!capabilitiesOf(document).hasTrace) return edit;
    const auto extentOf = [](const Tensor& tensor) {
        return Extent{sizeOf(tensor).value_or(0), {tensor.first.value_or(0), tensor.last.value_or(0)}};
    };
    for (auto& [id, tensor] : edit.replaced) {
        if (indexOf(id) >= document.tensors.size() || !document.tensors[id].recordedOffset) continue;
        const Extent recorded = document.tensors[id].details->asRecorded.value_or(extentOf(document.tensors[id]));
        const auto kept = recorded == extentOf(tensor) ? std::nullopt : std::optional(recorded);
        if (kept != tensor.details->asRecorded) tensor.details.set(&TensorDetails::asRecorded, kept);
    }
    return edit;
}

Edit removalOf(const Document& document, std::vector<TensorId> tensors) {
    Edit edit{.removed = std::move(tensors)};
    std::ranges::sort(edit.removed);
    const auto goes = [&](TensorId id) { return std::ranges::binary_search(edit.removed, id); };
    for (const TensorId id : document.tensors.ids()) {
        const auto base = document.tensors[id].details->viewOf;
        if (!base || !goes(*base) || goes(id)) continue;
        Tensor& freed = edit.replaced.emplace_back(id, document.tensors[id]).second;
        TensorId owner = *base;
        while (const auto next = document.tensors[owner].details->viewOf) owner = *next;
        freed.pool = document.tensors[owner].pool;
        freed.details.set(&TensorDetails::viewOf, std::nullopt);
        freed.details.set(&TensorDetails::viewOffset, 0);
    }
    for (const OpId id : document.ops.ids()) {
        bool namesOne = false;
        forEachNamedTensor(document.ops[id], [&](TensorId tensor) { namesOne = namesOne || goes(tensor); });
        if (!namesOne) continue;
        Op& op = edit.replacedOps.emplace_back(id, document.ops[id]).second;
        std::erase_if(op.inputs, goes);
        std::erase_if(op.outputs, goes);
        for (Region& region : op.regions) {
            std::erase_if(region.condition, goes);
            std::erase_if(region.carries, [&](const Carry& carry) { return goes(carry.from) || goes(carry.to); });
        }
    }
    return edit;
}

Edit additionOf(const Document& document, const std::vector<Tensor>& tensors) {
    // Only names that begin like a new one can clash, so the others need not be remembered.
    const auto stemOf = [](std::string_view name) { return name.substr(0, name.find_last_not_of("0123456789 ") + 1); };
    std::unordered_map<std::string_view, std::size_t> nextNumbers;
    for (const Tensor& tensor : tensors) nextNumbers.emplace(stemOf(tensor.name), 2);
    std::unordered_set<std::string> taken;
    for (const Tensor& tensor : document.tensors) {
        if (nextNumbers.contains(stemOf(tensor.name))) taken.insert(tensor.name);
    }
    Edit edit;
    for (const Tensor& tensor : tensors) {
        const auto id = static_cast<TensorId>(document.tensors.size() + edit.inserted.size());
        Tensor& added = edit.inserted.emplace_back(id, tensor).second;
        std::size_t& nextNumber = nextNumbers[stemOf(tensor.name)];
        while (!taken.insert(added.name).second) added.name = fmt::format("{} {}", tensor.name, nextNumber++);
    }
    return edit;
}

}  // namespace stowage
