#pragma once

#include "core/plan/packing.h"
#include "core/plan/search/work_budget.h"

namespace stowage::search {

// A k-d tree of the unpinned pieces, by their first and last sections. It is built once and shared by many pickers.
class PieceTree {
public:
    explicit PieceTree(const Packing& packing);

    // A priority queue with range queries, which hands out each piece once.
    class Picker {
    public:
        Picker(const PieceTree& tree, std::span<const float> priorities);

        // Removes the piece with the highest priority among those that lie wholly within the range.
        std::optional<PieceId> take(SectionRange within);
        bool isEmpty() const { return m_best[1] == 0; }
        Work work() const { return m_work; }

    private:
        void search(std::size_t node);
        std::uint64_t bestOfLeaf(std::size_t leaf) const;

        const PieceTree& m_tree;
        std::vector<std::uint64_t> m_keys;  // Each slot's priority, then its index; 0 once the piece is taken.
        std::vector<std::uint64_t> m_best;  // The largest key beneath each node.
        SectionRange m_within;              // The current query's range.
        std::uint64_t m_found = 0;          // The largest key that the current query has found.
        Work m_work = 0;
    };

private:
    struct Slot {
        SectionRange sections;
        PieceId piece{};
    };

    // The bounds of the pieces beneath a node.
    struct Box {
        SectionRange inner;  // The latest beginning and the earliest end.
        SectionRange outer;  // The earliest beginning and the latest end.
    };

    std::size_t firstSlotOf(std::size_t leaf) const { return leaf * m_slots.size() / m_leaves; }
    void build(std::size_t node, std::size_t firstLeaf, std::size_t leaves);

    std::vector<Slot> m_slots;
    std::size_t m_leaves = 1;
    std::vector<Box> m_boxes;  // The root is node 1, and node n has the children 2n and 2n + 1.
};

}  // namespace stowage::search
