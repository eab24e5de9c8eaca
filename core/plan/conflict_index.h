#pragma once

#include "core/plan/gaps.h"
#include "core/plan/packing.h"

namespace stowage {

// Knows which bytes are taken during any run of sections. It is a segment tree over time whose nodes hold merged
// address ranges, so a query yields O(log n) short lists instead of every conflicting block.
class ConflictIndex {
public:
    explicit ConflictIndex(const Packing& packing);

    void add(Sections sections, Range range);

    // Starts `walk` over the bytes that are free throughout. It is valid until the next add().
    void findGaps(Sections sections, GapWalk& walk) const;

private:
    struct Node {
        std::vector<Range> throughout;  // Of blocks that cover this node's time but not its parent's.
        std::vector<Range> sometime;    // Of those, and of all that nodes below it hold.
    };

    // Calls `inside` for the largest nodes that tile the run, and `astride` for those that stick out of it, from
    // the leaves up. Once `astride` returns false, it is spared that node's ancestors.
    template <class Inside, class Astride>
    void visit(Sections sections, Inside inside, Astride astride) const;

    // Level k has a node for every 2^k sections. Levels wider than the longest lifetime would never be read.
    std::vector<std::size_t> m_levelStarts;
    std::vector<Node> m_nodes;
};

}  // namespace stowage
