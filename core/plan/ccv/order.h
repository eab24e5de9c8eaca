#pragma once

#include "core/model/lifetime.h"

#include <span>
#include <vector>

// The planner of liuliu/ccv's NNC, whose plans hold under every schedule that respects the data dependencies.
namespace stowage::ccv {

// A kernel in one copy of a graph. Numbers follow the listed order, so a node is never before a lower one.
using Node = Step;

// Happens-before, with the lengths of the longest paths.
class Order {
public:
    // Each of the nodes is before the next.
    static Order chain(Node count);

    // Copies of one graph in a row, every sink of each before every source of the next. Takes O(nodes × edges) time
    // and 2 bytes for each pair of nodes, however many copies there are.
    Order(const std::vector<std::vector<Node>>& predecessors, Node copies);

    Node size() const { return m_size; }
    bool isChain() const { return m_distances.empty(); }

    // 0 unless there is a path.
    Step distance(Node from, Node to) const;
    bool isBefore(Node from, Node to) const { return distance(from, to) > 0; }

    std::vector<Node> sources(Node copy) const { return shifted(m_sources, copy); }
    std::vector<Node> sinks(Node copy) const { return shifted(m_sinks, copy); }

private:
    Order() = default;
    std::vector<Node> shifted(std::vector<Node> nodes, Node copy) const;

    Node m_size = 0;
    std::vector<std::vector<std::uint16_t>> m_distances;  // To a node, from each lower one. Empty in a chain.
    std::vector<Step> m_depths;                           // The longest path from a source,
    std::vector<Step> m_heights;                          // and to a sink.
    Step m_longest = 0;
    std::vector<Node> m_sources;
    std::vector<Node> m_sinks;
};

// Of the nodes that touch a block, those with none before them and those with none after.
struct Touches {
    std::vector<Node> heads;
    std::vector<Node> tails;

    void add(const Order& order, Node node);
    void add(const Order& order, const Touches& other);

    // Adds those of the sources that are before a touching node, or those of the sinks that are after one.
    void reachBack(const Order& order, std::span<const Node> sources);
    void reachForward(const Order& order, std::span<const Node> sinks);

    bool startsAt(Node node) const { return heads.size() == 1 && heads.front() == node; }
    bool endsAt(Node node) const { return tails.size() == 1 && tails.front() == node; }
};

// The longest path from a tail of one to a head of the other; 0 unless every tail is before every head.
Step hop(const Order& order, const Touches& earlier, const Touches& later);

}  // namespace stowage::ccv
