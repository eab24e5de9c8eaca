#include "core/plan/ccv/partial_order.h"

namespace stowage::ccv {

PartialOrder PartialOrder::chain(Node count) {
    PartialOrder order;
    order.m_size = count;
    return order;
}

PartialOrder::PartialOrder(const std::vector<std::vector<Node>>& predecessors, Node copies)
    : m_size(std::ssize(predecessors) * copies), m_depths(predecessors.size()), m_heights(predecessors.size()) {
    for (Node node = 0; node < std::ssize(predecessors); ++node) {
        std::vector<std::uint16_t> row(node);
        std::vector<Node> latestFirst = predecessors[node];
        std::ranges::sort(latestFirst, std::greater{});
        for (const Node earlier : latestFirst) {
            if (row[earlier] > 0) continue;  // A longer path passes through it already.
            row[earlier] = 1;
            std::ranges::transform(m_distances[earlier], row, row.begin(), [](std::uint16_t via, std::uint16_t known) {
                return std::max(known, static_cast<std::uint16_t>(via == 0 ? 0 : via + 1));
            });
            m_depths[node] = std::max(m_depths[node], m_depths[earlier] + 1);
        }
        m_distances.push_back(std::move(row));
        m_longest = std::max(m_longest, m_depths[node]);
        if (latestFirst.empty()) m_sources.push_back(node);
    }
    for (Node node = std::ssize(predecessors) - 1; node >= 0; --node) {
        if (m_heights[node] == 0) m_sinks.push_back(node);
        for (const Node earlier : predecessors[node])
            m_heights[earlier] = std::max(m_heights[earlier], m_heights[node] + 1);
    }
}

Step PartialOrder::distance(Node from, Node to) const {
    if (from >= to) return 0;
    if (isChain()) return to - from;
    const Node count = std::ssize(m_distances);
    if (to < count) return m_distances[to][from];
    const Node copiesApart = to / count - from / count;
    if (copiesApart == 0) return m_distances[to % count][from % count];
    return m_heights[from % count] + 1 + (copiesApart - 1) * (m_longest + 1) + m_depths[to % count];
}

std::vector<Node> PartialOrder::shifted(std::vector<Node> nodes, Node copy) const {
    for (Node& node : nodes) node += copy * std::ssize(m_distances);
    return nodes;
}

void LiveRange::add(const PartialOrder& order, Node node) {
    if (std::ranges::none_of(heads, [&](Node head) { return order.leadsTo(head, node); })) {
        std::erase_if(heads, [&](Node head) { return order.isBefore(node, head); });
        heads.push_back(node);
    }
    if (std::ranges::none_of(tails, [&](Node tail) { return order.leadsTo(node, tail); })) {
        std::erase_if(tails, [&](Node tail) { return order.isBefore(tail, node); });
        tails.push_back(node);
    }
}

void LiveRange::add(const PartialOrder& order, const LiveRange& other) {
    for (const Node head : other.heads) add(order, head);
    for (const Node tail : other.tails) add(order, tail);
}

void LiveRange::extendToSources(const PartialOrder& order, std::span<const Node> sources) {
    heads.clear();
    std::ranges::copy_if(sources, std::back_inserter(heads), [&](Node source) {
        return std::ranges::any_of(tails, [&](Node tail) { return order.leadsTo(source, tail); });
    });
}

void LiveRange::extendToSinks(const PartialOrder& order, std::span<const Node> sinks) {
    // A tail in a later copy than the sinks stays, and makes them needless.
    if (std::ranges::max(tails) > std::ranges::max(sinks)) return;
    const std::vector<Node> old = std::exchange(tails, {});
    std::ranges::copy_if(sinks, std::back_inserter(tails), [&](Node sink) {
        return std::ranges::any_of(old, [&](Node tail) { return order.leadsTo(tail, sink); });
    });
}

Step distanceBetween(const PartialOrder& order, const LiveRange& earlier, const LiveRange& later) {
    Step longest = 0;
    for (const Node head : later.heads) {
        for (const Node tail : earlier.tails) {
            const Step distance = order.distance(tail, head);
            if (distance == 0) return 0;
            longest = std::max(longest, distance);
        }
    }
    return longest;
}

}  // namespace stowage::ccv
