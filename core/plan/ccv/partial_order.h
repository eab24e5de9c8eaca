#pragma once

#include "core/model/lifetime.h"

#include <span>
#include <vector>

// The planner of liuliu/ccv's NNC, whose plans hold under every schedule that respects the data dependencies.
namespace stowage::ccv {

// A kernel in one copy of a graph. Numbers follow the listed order, so a node is never before a lower one.
using Node = Step;

// The happens-before relation between nodes, with the lengths of the longest paths.
class PartialOrder {
public:
    // Makes a total order, in which each node is before the next.
    static PartialOrder chain(Node count);

    // Puts copies of one graph in a row, with every sink of each before every source of the next. Takes O(nodes ×
    // edges) time and 2 bytes for each pair of nodes, however many copies there are.
    PartialOrder(const std::vector<std::vector<Node>>& predecessors, Node copies);

    Node size() const { return m_size; }
    bool isChain() const { return m_distances.empty(); }

    // The length of the longest path, or 0 if there is none.
    Step distance(Node from, Node to) const;
    bool isBefore(Node from, Node to) const { return distance(from, to) > 0; }
    bool leadsTo(Node from, Node to) const { return from == to || isBefore(from, to); }

    std::vector<Node> sources(Node copy) const { return shifted(m_sources, copy); }
    std::vector<Node> sinks(Node copy) const { return shifted(m_sinks, copy); }

private:
    PartialOrder() = default;
    std::vector<Node> shifted(std::vector<Node> nodes, Node copy) const;

    Node m_size = 0;
    std::vector<std::vector<std::uint16_t>> m_distances;  // It is indexed [to][from], and empty in a chain.
    std::vector<Step> m_depths;                           // Each node's longest path from a source.
    std::vector<Step> m_heights;                          // Each node's longest path to a sink.
    Step m_longest = 0;
    std::vector<Node> m_sources;
    std::vector<Node> m_sinks;
};

// A lifetime in a partial order. Of the nodes that use a block, the heads have none before them and the tails have none
// after them.
struct LiveRange {
    std::vector<Node> heads;
    std::vector<Node> tails;

    void add(const PartialOrder& order, Node node);
    void add(const PartialOrder& order, const LiveRange& other);

    // These add the sources that lead to a tail, or the sinks that a tail leads to.
    void extendToSources(const PartialOrder& order, std::span<const Node> sources);
    void extendToSinks(const PartialOrder& order, std::span<const Node> sinks);

    bool startsAt(Node node) const { return heads.size() == 1 && heads.front() == node; }
    bool endsAt(Node node) const { return tails.size() == 1 && tails.front() == node; }
};

// The longest path from a tail of `earlier` to a head of `later`. It is 0 unless every tail is before every head.
Step distanceBetween(const PartialOrder& order, const LiveRange& earlier, const LiveRange& later);

}  // namespace stowage::ccv
