#pragma once

#include "core/base/bytes.h"
#include "core/base/rng.h"

#include <memory>
#include <optional>
#include <utility>

namespace stowage {

// Free blocks in order of address, where the first that holds a size is found in O(log n). It is a treap in which each
// node knows the largest size below it, as in Brent, "Efficient implementation of the first-fit strategy" (1989).
class HoleTree {
public:
    using Key = std::pair<std::uint32_t, Bytes>;  // A block's segment, and the address at which it ends.

    void insert(Key key, Bytes size, std::uint32_t block);
    void erase(Key key);

    Bytes largest() const { return largestIn(m_root); }

    // Returns the first block after `after` that has at least `size` bytes.
    std::optional<std::uint32_t> firstFit(Bytes size, Key after = {0, 0}) const { return find(m_root, size, after); }

private:
    struct Node;
    using Link = std::unique_ptr<Node>;

    struct Node {
        Key key;
        Bytes size = 0;
        Bytes largest = 0;
        std::uint32_t block = 0;
        std::uint64_t priority = 0;
        Link left;
        Link right;
    };

    static Bytes largestIn(const Link& tree) { return tree ? tree->largest : 0; }
    static Link updated(Link node);
    static Link join(Link low, Link high);
    // Returns the nodes below the key, and the others.
    static std::pair<Link, Link> cut(Link tree, Key key);
    static Link without(Link tree, Key key);
    static std::optional<std::uint32_t> find(const Link& tree, Bytes size, Key after);

    Link m_root;
    Rng m_priorities{0};
};

}  // namespace stowage
