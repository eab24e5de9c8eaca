#include "core/plan/conflict_index.h"

namespace stowage {

ConflictIndex::ConflictIndex(const Packing& packing) {
    std::uint32_t longest = 0;
    for (const Piece& piece : packing.pieces) longest = std::max(longest, piece.sections.end - piece.sections.begin);
    std::size_t nodes = 0;
    for (std::size_t width = 1; width <= longest; width *= 2) {
        m_levelStarts.push_back(nodes);
        nodes += packing.sectionCount / width + 1;
    }
    m_nodes.resize(nodes);
}

template <class Inside, class Straddling>
void ConflictIndex::visit(SectionRange sections, Inside inside, Straddling straddling) const {
    // At each level, the nodes [begin, end) lie inside the range.
    std::uint32_t begin = sections.begin;
    std::uint32_t end = sections.end;
    bool leftWanted = true;
    bool rightWanted = true;
    for (std::size_t level = 0; level < m_levelStarts.size(); ++level) {
        const std::size_t start = m_levelStarts[level];
        const std::uint32_t leftmost = sections.begin >> level;
        const std::uint32_t rightmost = (sections.end - 1) >> level;
        if (leftWanted && (leftmost < begin || leftmost >= end)) leftWanted = straddling(start + leftmost);
        if (rightWanted && rightmost != leftmost && rightmost >= end) rightWanted = straddling(start + rightmost);
        if (begin < end && begin % 2 == 1) inside(start + begin);
        if (begin < end && end % 2 == 1) inside(start + end - 1);
        begin = (begin + 1) / 2;
        end /= 2;
    }
}

void ConflictIndex::add(SectionRange sections, Range range) {
    // If a node holds these bytes already, so do its ancestors, and the visit can stop there.
    const auto touch = [&](std::size_t node) { return mergeInto(m_nodes[node].sometime, range); };
    const auto cover = [&](std::size_t node) {
        touch(node);
        const bool isLeaf = m_levelStarts.size() == 1 || node < m_levelStarts[1];  // A leaf never sticks out.
        if (!isLeaf) mergeInto(m_nodes[node].throughout, range);
    };
    visit(sections, cover, touch);
}

void ConflictIndex::findGaps(SectionRange sections, GapWalk& walk) const {
    walk.restart();
    visit(
        sections, [&](std::size_t node) { walk.avoid(m_nodes[node].sometime); },
        [&](std::size_t node) {
            walk.avoid(m_nodes[node].throughout);
            return true;
        });
}

}  // namespace stowage
