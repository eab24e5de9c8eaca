#include "core/plan/free_rect_index.h"

#include "core/base/rng.h"

#include <bit>

namespace stowage {
namespace {

std::uint64_t priorityOf(FreeRectId id) {
    return Rng(indexOf(id)).next();
}

}  // namespace

FreeRectIndex::FreeRectIndex(std::uint32_t sectionCount, Fit fit)
    : m_fit(fit),
      m_levels(static_cast<unsigned>(std::bit_width(sectionCount)) + 1),
      m_roots(std::size_t{1} << m_levels, none),
      m_nodes(1) {}

FreeRectId FreeRectIndex::insert(const FreeRect& rect) {
    if (m_unused.empty()) m_unused.push_back(m_nodes.append({}));
    const FreeRectId id = m_unused.back();
    m_unused.pop_back();
    m_nodes[id] = {.rect = rect, .largest = rect.bytes.size(), .extent = rect.sections};
    FreeRectId& root = rootFor(rect.sections);
    root = insertInto(root, id);
    return id;
}

void FreeRectIndex::erase(FreeRectId id) {
    FreeRectId& root = rootFor(m_nodes[id].rect.sections);
    root = eraseFrom(root, id);
    m_unused.push_back(id);
}

// A rectangle belongs to the lowest node that has all its sections. The rectangles of one node therefore all contain
// the node's middle, and their gaps differ.
FreeRectId& FreeRectIndex::rootFor(SectionRange sections) {
    const auto level = static_cast<unsigned>(std::bit_width(sections.begin ^ (sections.end - 1)));
    return m_roots[treapAt(sections.begin, level)];
}

bool FreeRectIndex::precedes(FreeRectId a, FreeRectId b) const {
    return rankOf(m_nodes[a].rect.bytes, m_fit) < rankOf(m_nodes[b].rect.bytes, m_fit);
}

FreeRectId FreeRectIndex::summarise(FreeRectId id) {
    Node& node = m_nodes[id];
    const Node& left = m_nodes[node.left];
    const Node& right = m_nodes[node.right];
    node.largest = std::max({node.rect.bytes.size(), left.largest, right.largest});
    node.extent = hull(hull(node.rect.sections, left.extent), right.extent);
    return id;
}

FreeRectId FreeRectIndex::insertInto(FreeRectId root, FreeRectId id) {
    if (root == none) return id;
    const bool goesLeft = precedes(id, root);
    FreeRectId& link = goesLeft ? m_nodes[root].left : m_nodes[root].right;
    link = insertInto(link, id);
    if (link != id || priorityOf(id) < priorityOf(root)) return summarise(root);
    FreeRectId& innerChild = goesLeft ? m_nodes[id].right : m_nodes[id].left;
    link = std::exchange(innerChild, root);
    summarise(root);
    return summarise(id);
}

FreeRectId FreeRectIndex::eraseFrom(FreeRectId root, FreeRectId id) {
    Node& node = m_nodes[root];
    if (root == id) return join(node.left, node.right);
    FreeRectId& link = precedes(id, root) ? node.left : node.right;
    link = eraseFrom(link, id);
    return summarise(root);
}

FreeRectId FreeRectIndex::join(FreeRectId left, FreeRectId right) {
    if (left == none) return right;
    if (right == none) return left;
    if (priorityOf(left) > priorityOf(right)) {
        m_nodes[left].right = join(m_nodes[left].right, right);
        return summarise(left);
    }
    m_nodes[right].left = join(left, m_nodes[right].left);
    return summarise(right);
}

}  // namespace stowage
