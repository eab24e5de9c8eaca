#pragma once

#include "core/plan/packing.h"
#include "core/plan/search/effort.h"

namespace stowage::search {

// A k-d tree of the free pieces by their first and last sections. It is built once and shared by many pickers.
class PieceTree {
public:
    explicit PieceTree(const Packing& packing);

    // Hands out each piece once: of those inside a run of sections, the one with the highest priority.
    class Picker {
    public:
        Picker(const PieceTree& tree, std::span<const float> priorities);

        std::optional<PieceId> take(Sections within);
        bool isEmpty() const { return m_best[1] == 0; }
        Work work() const { return m_work; }

    private:
        void search(std::size_t node);
        std::uint64_t bestOfLeaf(std::size_t leaf) const;

        const PieceTree& m_tree;
        std::vector<std::uint64_t> m_keys;  // By slot: the priority, and then the slot. 0 once taken.
        std::vector<std::uint64_t> m_best;  // By node.
        Sections m_within;
        std::uint64_t m_found = 0;
        Work m_work = 0;
    };

private:
    struct Slot {
        Sections sections;
        PieceId piece{};
    };

    struct Box {
        Sections inner;  // The latest beginning and the earliest end.
        Sections outer;
    };

    std::size_t firstSlotOf(std::size_t leaf) const { return leaf * m_slots.size() / m_leaves; }
    void build(std::size_t node, std::size_t firstLeaf, std::size_t leaves);

    std::vector<Slot> m_slots;
    std::size_t m_leaves = 1;
    std::vector<Box> m_boxes;  // A heap from 1; the leaves come last.
};

}  // namespace stowage::search
