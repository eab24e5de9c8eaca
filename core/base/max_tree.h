#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace stowage {

// A segment tree, which finds the largest value in any range of a fixed list in O(log n).
template <class T>
class MaxTree {
public:
    MaxTree() = default;
    explicit MaxTree(const std::vector<T>& values) : m_nodes(2 * values.size()) {
        std::ranges::copy(values, m_nodes.begin() + std::ssize(values));
        for (std::size_t node = values.size(); node-- > 1;)
            m_nodes[node] = std::max(m_nodes[2 * node], m_nodes[2 * node + 1]);
    }

    // The range [begin, end) must not be empty.
    T largest(std::size_t begin, std::size_t end) const {
        const std::size_t count = m_nodes.size() / 2;
        T best = m_nodes[count + begin];
        for (begin += count, end += count; begin < end; begin /= 2, end /= 2) {
            if (begin % 2 == 1) best = std::max(best, m_nodes[begin++]);
            if (end % 2 == 1) best = std::max(best, m_nodes[--end]);
        }
        return best;
    }

private:
    std::vector<T> m_nodes;
};

}  // namespace stowage
