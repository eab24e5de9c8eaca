#pragma once

#include "core/plan/gaps.h"
#include "core/plan/packing.h"

namespace stowage {

// A gap that stays the same throughout a range of sections.
struct FreeRect {
    Range bytes;
    SectionRange sections;
};

enum class FreeRectId : std::uint32_t {};

// Holds rectangles that do not overlap, and lists those of one section. It is an interval tree over the sections. Each
// of its nodes keeps its rectangles in a treap, ordered by the rank of their gaps.
class FreeRectIndex {
public:
    FreeRectIndex(std::uint32_t sectionCount, Fit fit);

    const FreeRect& operator[](FreeRectId id) const { return m_nodes[id].rect; }

    FreeRectId insert(const FreeRect& rect);
    void erase(FreeRectId id);

    // Calls `visit(id)` for the rectangles of a section that have at least `size` bytes and rank before `limit`. The
    // visitor may lower the limit. Returns the number of rectangles that were looked at.
    template <class Visit>
    std::int64_t forEachIn(std::uint32_t section, Bytes size, const GapRank& limit, Visit visit) const {
        std::int64_t work = 0;
        const auto search = [&](const auto& self, FreeRectId id) -> void {
            for (; m_nodes[id].largest >= size && contains(m_nodes[id].extent, section); id = m_nodes[id].right) {
                const Node& node = m_nodes[id];
                ++work;
                self(self, node.left);
                if (rankOf(node.rect.bytes, m_fit) >= limit) return;
                if (node.rect.bytes.size() >= size && contains(node.rect.sections, section)) visit(id);
            }
        };
        for (unsigned level = 0; level < m_levels; ++level) search(search, m_roots[treapAt(section, level)]);
        return work;
    }

private:
    // This node stands for an empty treap. Its summaries match no search.
    static constexpr FreeRectId none{};

    struct Node {
        FreeRect rect;
        FreeRectId left = none;
        FreeRectId right = none;
        Bytes largest = 0;    // The size of the largest gap in the subtree.
        SectionRange extent;  // The hull of the subtree's sections.
    };

    static bool contains(SectionRange range, std::uint32_t section) {
        return range.begin <= section && section < range.end;
    }

    // Level k has a treap for every 2^k sections. The treaps are numbered in the tree's in-order.
    static std::size_t treapAt(std::size_t section, unsigned level) { return (2 * (section >> level) + 1) << level; }

    FreeRectId& rootFor(SectionRange sections);
    bool precedes(FreeRectId a, FreeRectId b) const;
    FreeRectId summarise(FreeRectId id);
    FreeRectId insertInto(FreeRectId root, FreeRectId id);
    FreeRectId eraseFrom(FreeRectId root, FreeRectId id);
    FreeRectId join(FreeRectId left, FreeRectId right);

    Fit m_fit;
    unsigned m_levels;
    std::vector<FreeRectId> m_roots;
    IdVector<FreeRectId, Node> m_nodes;
    std::vector<FreeRectId> m_unused;
};

}  // namespace stowage
