#include "core/lower/problem.h"

namespace stowage {

Origin Origin::workspaceOf(OpId op) {
    Origin origin;
    origin.m_workspace = true;
    origin.m_index = static_cast<std::uint32_t>(op);
    return origin;
}

std::optional<OpId> Origin::workspaceOp() const {
    return m_workspace ? std::optional(static_cast<OpId>(m_index)) : std::nullopt;
}

Origin originalOf(const Problem& problem, Origin origin) {
    if (const auto tensor = origin.tensor()) return problem.graph.originalOf(*tensor);
    return Origin::workspaceOf(problem.graph.originalOf(*origin.workspaceOp()));
}

std::string nameOf(const Problem& problem, ItemId item) {
    if (const Tensor* tensor = tensorOf(problem, item)) return tensor->name;
    return workspaceName(problem.graph.ops[*problem.items[item].origin.workspaceOp()]);
}

std::optional<OpId> producerOf(const Problem& problem, ItemId item) {
    const Origin origin = problem.items[item].origin;
    if (!origin.tensor()) return origin.workspaceOp();
    const auto writers = problem.usage.writers(*origin.tensor());
    const auto computes = [&](OpId op) { return problem.graph.ops[op].regions.empty(); };
    if (const auto inner = std::ranges::find_if(writers, computes); inner != writers.end()) return *inner;
    return writers.empty() ? std::nullopt : std::optional(writers.front());
}

std::optional<ItemId> findItem(const Problem& problem, Origin origin) {
    const auto found = std::ranges::lower_bound(problem.items, origin, {}, &Item::origin);
    if (found == problem.items.end() || found->origin != origin) return std::nullopt;
    return static_cast<ItemId>(found - problem.items.begin());
}

std::vector<BlockId> blocksLiveAt(const Problem& problem, Step step) {
    std::vector<BlockId> live;
    for (const BlockId id : problem.blocks.ids()) {
        if (problem.blocks[id].size > 0 && problem.blocks[id].life.contains(step)) live.push_back(id);
    }
    std::ranges::stable_sort(live, std::greater{}, [&](BlockId id) { return problem.blocks[id].size; });
    return live;
}

Lifetime plannedSteps(const Problem& problem) {
    const Lifetime all{0, std::max<Step>(problem.steps - 1, 0)};
    return all.within(problem.document.options.steps.value_or(all));
}

Bytes lowerBoundOf(const Problem& problem) {
    Bytes bound = 0;
    for (const Pool& pool : problem.pools) bound += pool.lowerBound;
    return bound;
}

bool isComplete(const Problem& problem) {
    return std::ranges::find(problem.leftOut, OmissionReason::UnknownSize, &LeftOut::reason) == problem.leftOut.end();
}

}  // namespace stowage
