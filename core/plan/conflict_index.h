#pragma once

#include "core/plan/gaps.h"
#include "core/plan/packing.h"

namespace stowage {

// Finds the bytes that are taken during any range of sections. It is a segment tree over time whose nodes hold merged
// address ranges, so a query yields O(log n) short lists instead of every conflicting block.
class ConflictIndex {
public:
    explicit ConflictIndex(const Packing& packing);

    void add(SectionRange sections, Range range);

    // Starts `walk` over the bytes that are free in all these sections. The walk is valid until the next add().
    void findGaps(SectionRange sections, GapWalk& walk) const;

private:
    struct Node {
        // The bytes of the blocks that cover this node's sections but not its parent's.
        std::vector<Range> throughout;
        // The bytes of those blocks, and of all the blocks that are held beneath this node.
        std::vector<Range> sometime;
    };

    // Calls `inside` for the largest nodes that tile the range, and `straddling` for those that stick out of it, from
    // the leaves up. Once `straddling` returns false for a node, it is not called for that node's ancestors.
    template <class Inside, class Straddling>
    void visit(SectionRange sections, Inside inside, Straddling straddling) const;

    // Level k has a node for every 2^k sections. Levels wider than the longest lifetime would never be read.
    std::vector<std::size_t> m_levelStarts;
    std::vector<Node> m_nodes;
};

}  // namespace stowage
