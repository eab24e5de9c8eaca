#include "core/explain/what_ifs.h"

#include "core/base/text.h"
#include "core/explain/explanation.h"
#include "core/model/nesting.h"
#include "core/model/shape.h"

#include <unordered_map>

namespace stowage {
namespace {

constexpr std::size_t mostOffloaded = 3;
constexpr std::size_t mostHalved = 2;

// The tensors of each live block that can be changed independently: it has no view, pin, copy or what-if.
using Members = std::unordered_map<BlockId, std::vector<TensorId>>;

Members plainBlocksAt(const Problem& problem, std::span<const LiveBlock> liveBlocks) {
    Members members;
    for (const LiveBlock& live : liveBlocks) members[live.block];
    for (const Item& item : problem.items) {
        const auto entry = members.find(item.block);
        if (entry == members.end()) continue;
        const auto id = item.origin.tensor();
        const Tensor* tensor = id ? &problem.graph.tensors[*id] : nullptr;
        if (!tensor || problem.graph.isCopy(*id) || tensor->details->viewOf || tensor->pin || item.whatIf) {
            members.erase(entry);
        } else {
            entry->second.push_back(*id);
        }
    }
    return members;
}

class Offloading {
public:
    explicit Offloading(const Problem& problem)
        : m_problem(problem), m_document(problem.document), m_peak(problem.live.peakStep) {}

    // Ends the block's tensor before the peak, and has a second one take over after it.
    void add(const LiveBlock& live, std::span<const TensorId> tensors) {
        if (live.reason != LiveBlock::Reason::Held) return;
        m_problem.capabilities.hasDataFlow ? addToGraph(live, tensors) : addToList(tensors.front());
    }

    std::optional<Edit> finish() {
        if (m_returned.empty()) return std::nullopt;
        m_edit.inserted = additionOf(m_document, m_returned).inserted;
        m_edit.replacedOps.assign(m_ops.begin(), m_ops.end());
        return withRecordedExtents(m_document, std::move(m_edit));
    }

private:
    TensorId bringBack(TensorId id, Step step) {
        Tensor& returned = m_returned.emplace_back(m_document.tensors[id]);
        returned.name += " (back)";
        returned.first = step;
        returned.role.reset();
        returned.recordedOffset.reset();
        returned.details.set(&TensorDetails::whatIf, true);
        return static_cast<TensorId>(m_document.tensors.size() + m_returned.size() - 1);
    }

    // A trace does not record uses, so a block is assumed to be used only when it is allocated and when it is freed.
    void addToList(TensorId id) {
        const Tensor& tensor = m_document.tensors[id];
        const Lifetime life{tensor.first.value_or(m_peak), tensor.last.value_or(m_peak)};
        const bool isLasting = tensor.details->olderThanTrace || life.last == m_problem.steps - 1;
        if (!m_problem.capabilities.hasTrace || isLasting || life.first >= m_peak || life.last <= m_peak) return;
        m_edit.replaced.emplace_back(id, tensor).second.last = life.first;
        bringBack(id, life.last);
    }

    void addToGraph(const LiveBlock& live, std::span<const TensorId> tensors) {
        if (!live.lastUse || !live.nextUse || hasControlFlow(m_document)) return;
        const auto isLate = [&](OpId op) { return stepOf(op) > m_peak; };
        const auto spansPeak = [&](TensorId id) {
            return m_problem.items[*findItem(m_problem, id)].life.contains(m_peak);
        };
        if (std::ranges::count_if(tensors, spansPeak) != 1) return;
        const TensorId id = *std::ranges::find_if(tensors, spansPeak);
        const Tensor& tensor = m_document.tensors[id];
        if (tensor.role == Role::Output || tensor.last || std::ranges::any_of(m_problem.usage.writers(id), isLate))
            return;

        m_edit.replaced.emplace_back(id, tensor).second.details.set(&TensorDetails::whatIf, true);
        const TensorId returned = bringBack(id, *live.nextUse);
        for (const OpId reader : m_problem.usage.readers(id)) {
            if (!isLate(reader)) continue;
            Op& changed = m_ops.try_emplace(reader, m_document.ops[reader]).first->second;
            std::ranges::replace(changed.inputs, id, returned);
        }
    }

    const Problem& m_problem;
    const Document& m_document;
    Step m_peak;
    Edit m_edit;
    std::vector<Tensor> m_returned;
    std::map<OpId, Op> m_ops;
};

std::optional<Edit> halving(const Document& document, const LiveGroup& group, const Members& members) {
    constexpr int leastBits = 8;
    Edit edit;
    for (const LiveBlock& live : group.members) {
        for (const TensorId id : members.at(live.block)) {
            Tensor& tensor = edit.replaced.emplace_back(id, document.tensors[id]).second;
            if (bitsOf(tensor.details->dtype).value_or(leastBits) < leastBits) return std::nullopt;
            tensor.size = (*sizeOf(tensor) + 1) / 2;
            if (!tensor.recordedOffset || !capabilitiesOf(document).hasTrace)
                tensor.details.set(&TensorDetails::whatIf, true);
        }
    }
    return withRecordedExtents(document, std::move(edit));
}

}  // namespace

std::vector<WhatIf> whatIfsOf(const Problem& problem) {
    // After unrolling, the steps are those of ops that the user's document does not have.
    if (problem.graph.ops.size() != problem.document.ops.size()) return {};
    std::vector<LiveBlock> liveBlocks = explainLiveBlocks(problem, problem.live.peakStep);
    const Members members = plainBlocksAt(problem, liveBlocks);
    std::erase_if(liveBlocks, [&](const LiveBlock& live) { return !members.contains(live.block); });
    const std::vector<LiveGroup> groups = groupLiveBlocks(problem, liveBlocks, usualGroupingOf(problem));

    const auto subjectOf = [](const LiveGroup& group) { return std::string(shortName(group.label)); };

    std::vector<WhatIf> whatIfs;
    for (auto group = groups.begin(); group != groups.end() && whatIfs.size() < mostOffloaded; ++group) {
        Offloading offloading(problem);
        for (const LiveBlock& live : group->members) offloading.add(live, members.at(live.block));
        if (auto edit = offloading.finish())
            whatIfs.push_back({"Offload or recompute " + subjectOf(*group),
                               problem.capabilities.hasDataFlow
                                   ? fmt::format("It is {}.", describe(problem, group->members.front()))
                                   : "If its blocks are used only when made and when freed.",
                               std::move(*edit)});
    }
    for (const LiveGroup& group : firstFew(groups, mostHalved)) {
        if (auto edit = halving(problem.document, group, members))
            whatIfs.push_back({"Halve the precision of " + subjectOf(group),
                               fmt::format("It takes {} at the peak.", formatBytes(group.size)), std::move(*edit)});
    }
    return whatIfs;
}

}  // namespace stowage
