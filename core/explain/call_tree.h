#pragma once

#include "core/lower/problem.h"

namespace stowage {

// The blocks that are live at one step, by the calls that allocated them. Without call stacks, the levels are the
// parts of each tensor's module.
struct CallTree {
    struct Node {
        std::string label;
        Bytes size = 0;    // It includes the node's children.
        Bytes offset = 0;  // Where the node begins if each level is laid out in one row.
        std::size_t depth = 0;
        std::size_t parent = 0;
        std::size_t firstItem = 0;  // The node's blocks are a range of `items`.
        std::size_t itemCount = 0;
    };

    // The root comes first, and has all the live bytes. Each node is followed by its descendants, larger ones first.
    std::vector<Node> nodes;
    std::vector<ItemId> items;  // The owner of each live block.

    std::span<const ItemId> itemsOf(const Node& node) const {
        return std::span(items).subspan(node.firstItem, node.itemCount);
    }
};

CallTree callTreeAt(const Problem& problem, Step step);

}  // namespace stowage
