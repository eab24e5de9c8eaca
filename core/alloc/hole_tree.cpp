#include "core/alloc/hole_tree.h"

#include <algorithm>

namespace stowage {

void HoleTree::insert(Key key, Bytes size, std::uint32_t block) {
    auto [low, high] = cut(std::move(m_root), key);
    auto node = std::make_unique<Node>(Node{key, size, size, block, m_priorities.next()});
    m_root = join(join(std::move(low), std::move(node)), std::move(high));
}

void HoleTree::erase(Key key) {
    m_root = without(std::move(m_root), key);
}

HoleTree::Link HoleTree::updated(Link node) {
    node->largest = std::max({node->size, largestIn(node->left), largestIn(node->right)});
    return node;
}

HoleTree::Link HoleTree::join(Link low, Link high) {
    if (!low) return high;
    if (!high) return low;
    if (low->priority > high->priority) {
        low->right = join(std::move(low->right), std::move(high));
        return updated(std::move(low));
    }
    high->left = join(std::move(low), std::move(high->left));
    return updated(std::move(high));
}

std::pair<HoleTree::Link, HoleTree::Link> HoleTree::cut(Link tree, Key key) {
    if (!tree) return {};
    if (tree->key < key) {
        auto [low, high] = cut(std::move(tree->right), key);
        tree->right = std::move(low);
        return {updated(std::move(tree)), std::move(high)};
    }
    auto [low, high] = cut(std::move(tree->left), key);
    tree->left = std::move(high);
    return {std::move(low), updated(std::move(tree))};
}

HoleTree::Link HoleTree::without(Link tree, Key key) {
    if (tree->key == key) return join(std::move(tree->left), std::move(tree->right));
    Link& side = key < tree->key ? tree->left : tree->right;
    side = without(std::move(side), key);
    return updated(std::move(tree));
}

std::optional<std::uint32_t> HoleTree::find(const Link& tree, Bytes size, Key after) {
    if (largestIn(tree) < size) return std::nullopt;
    if (tree->key > after) {
        if (const auto lower = find(tree->left, size, after)) return lower;
        if (tree->size >= size) return tree->block;
    }
    return find(tree->right, size, after);
}

}  // namespace stowage
