#include "core/plan/search/piece_tree.h"

#include <bit>

namespace stowage::search {
namespace {

constexpr std::size_t mostInLeaf = 16;

// Keys compare as their priorities do, and none is 0.
std::uint64_t keyOf(float priority, std::size_t slot) {
    constexpr std::uint32_t sign = 1U << 31U;
    const auto bits = std::bit_cast<std::uint32_t>(priority);
    const std::uint32_t ordered = (bits & sign) != 0 ? ~bits : bits | sign;
    return std::uint64_t{ordered} << 32U | slot;
}

}  // namespace

PieceTree::PieceTree(const Packing& packing) {
    for (const PieceId id : packing.pieces.ids()) {
        if (!packing.pieces[id].pin) m_slots.push_back({packing.pieces[id].sections, id});
    }
    m_leaves = std::bit_ceil(m_slots.size() / mostInLeaf + 1);
    m_boxes.resize(2 * m_leaves);
    build(1, 0, m_leaves);
}

void PieceTree::build(std::size_t node, std::size_t firstLeaf, std::size_t leaves) {
    const auto at = [&](std::size_t leaf) { return m_slots.begin() + static_cast<std::ptrdiff_t>(firstSlotOf(leaf)); };
    const std::span slots(at(firstLeaf), at(firstLeaf + leaves));
    constexpr std::uint32_t never = std::numeric_limits<std::uint32_t>::max();
    Box& box = m_boxes[node];
    box = {.inner = {0, never}, .outer = {never, 0}};
    for (const Slot& slot : slots) {
        box.inner = {std::max(box.inner.begin, slot.sections.begin), std::min(box.inner.end, slot.sections.end)};
        box.outer = {std::min(box.outer.begin, slot.sections.begin), std::max(box.outer.end, slot.sections.end)};
    }
    if (leaves == 1) return;
    // The split is at the median of whichever coordinate varies more.
    const bool byEnd = box.outer.end - box.inner.end > box.inner.begin - box.outer.begin;
    const auto coordinate = [byEnd](const Slot& slot) {
        return std::uint64_t{byEnd ? slot.sections.end : slot.sections.begin} << 32U | indexOf(slot.piece);
    };
    std::ranges::nth_element(at(firstLeaf), at(firstLeaf + leaves / 2), at(firstLeaf + leaves), {}, coordinate);
    build(2 * node, firstLeaf, leaves / 2);
    build(2 * node + 1, firstLeaf + leaves / 2, leaves / 2);
}

PieceTree::Picker::Picker(const PieceTree& tree, std::span<const float> priorities)
    : m_tree(tree), m_best(2 * tree.m_leaves) {
    m_keys.reserve(tree.m_slots.size());
    for (const Slot& slot : tree.m_slots) m_keys.push_back(keyOf(priorities[indexOf(slot.piece)], m_keys.size()));
    for (std::size_t leaf = 0; leaf < tree.m_leaves; ++leaf) m_best[tree.m_leaves + leaf] = bestOfLeaf(leaf);
    for (std::size_t node = tree.m_leaves - 1; node > 0; --node)
        m_best[node] = std::max(m_best[2 * node], m_best[2 * node + 1]);
}

std::uint64_t PieceTree::Picker::bestOfLeaf(std::size_t leaf) const {
    std::uint64_t best = 0;
    for (std::size_t slot = m_tree.firstSlotOf(leaf), end = m_tree.firstSlotOf(leaf + 1); slot < end; ++slot)
        best = std::max(best, m_keys[slot]);
    return best;
}

void PieceTree::Picker::search(std::size_t node) {
    m_work += 8;
    const auto& [inner, outer] = m_tree.m_boxes[node];
    if (m_best[node] <= m_found || inner.begin < m_within.begin || inner.end > m_within.end) return;
    if (outer.begin >= m_within.begin && outer.end <= m_within.end) {
        m_found = m_best[node];
    } else if (node < m_tree.m_leaves) {
        const std::size_t better = 2 * node + (m_best[2 * node + 1] > m_best[2 * node] ? 1 : 0);
        search(better);
        search(better ^ 1U);
    } else {
        const std::size_t leaf = node - m_tree.m_leaves;
        for (std::size_t slot = m_tree.firstSlotOf(leaf), end = m_tree.firstSlotOf(leaf + 1); slot < end; ++slot) {
            const SectionRange sections = m_tree.m_slots[slot].sections;
            const bool inside = sections.begin >= m_within.begin && sections.end <= m_within.end;
            m_found = std::max(m_found, inside ? m_keys[slot] : 0);
        }
        m_work += 2 * mostInLeaf;
    }
}

std::optional<PieceId> PieceTree::Picker::take(SectionRange within) {
    m_within = within;
    m_found = 0;
    search(1);
    if (m_found == 0) return std::nullopt;
    const std::size_t slot = static_cast<std::uint32_t>(m_found);
    const std::size_t leaf = ((slot + 1) * m_tree.m_leaves - 1) / m_keys.size();  // The inverse of firstSlotOf().
    m_keys[slot] = 0;
    m_best[m_tree.m_leaves + leaf] = bestOfLeaf(leaf);
    for (std::size_t node = (m_tree.m_leaves + leaf) / 2; node > 0 && m_best[node] == m_found; node /= 2)
        m_best[node] = std::max(m_best[2 * node], m_best[2 * node + 1]);
    m_work += 80;
    return m_tree.m_slots[slot].piece;
}

}  // namespace stowage::search
