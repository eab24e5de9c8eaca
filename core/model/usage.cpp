#include "core/model/usage.h"

#include <numeric>

namespace stowage {

Usage::Usage(const TensorGraph& graph)
    : m_writers(collect(graph, &Op::outputs)), m_readers(collect(graph, &Op::inputs)) {}

Usage::OpLists Usage::collect(const TensorGraph& graph, std::vector<TensorId> Op::* operands) {
    OpLists lists;
    if (graph.ops.empty()) return lists;
    const auto forEachUse = [&](auto visit) {
        IdVector<TensorId, std::optional<OpId>> latest(graph.tensors.size());
        for (const OpId op : graph.ops.ids()) {
            for (const TensorId tensor : graph.ops[op].*operands) {
                if (std::exchange(latest[tensor], op) != op) visit(indexOf(tensor), op);
            }
        }
    };
    lists.starts.resize(graph.tensors.size() + 1);
    forEachUse([&](std::size_t tensor, OpId) { ++lists.starts[tensor + 1]; });
    std::partial_sum(lists.starts.begin(), lists.starts.end(), lists.starts.begin());
    lists.ops.resize(lists.starts.back());
    std::vector<std::uint32_t> next = lists.starts;
    forEachUse([&](std::size_t tensor, OpId op) { lists.ops[next[tensor]++] = op; });
    return lists;
}

std::span<const OpId> Usage::OpLists::of(TensorId tensor) const {
    if (starts.empty()) return {};
    return {ops.begin() + starts[indexOf(tensor)], ops.begin() + starts[indexOf(tensor) + 1]};
}

std::optional<Lifetime> Usage::span(TensorId tensor) const {
    std::optional<Lifetime> whole;
    for (const auto ops : {writers(tensor), readers(tensor)}) {
        if (ops.empty()) continue;
        const Lifetime part{stepOf(ops.front()), stepOf(ops.back())};
        whole = part.joined(whole.value_or(part));
    }
    return whole;
}

std::vector<Lifetime> Usage::idleRanges(TensorId tensor, Lifetime life) const {
    std::vector<OpId> uses;
    std::ranges::merge(writers(tensor), readers(tensor), std::back_inserter(uses));
    std::vector<Lifetime> idle;
    if (uses.empty()) return idle;
    Step next = life.first;
    for (const OpId op : uses) {
        if (!life.contains(stepOf(op))) continue;
        if (stepOf(op) > next) idle.push_back({next, stepOf(op) - 1});
        next = stepOf(op) + 1;
    }
    if (next <= life.last) idle.push_back({next, life.last});
    return idle;
}

}  // namespace stowage
