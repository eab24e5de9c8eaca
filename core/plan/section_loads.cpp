#include "core/plan/section_loads.h"

namespace stowage {

SectionLoads::SectionLoads(const Packing& packing) {
    std::vector<Bytes> changes(packing.sectionCount + 1);
    for (const Piece& piece : packing.pieces) {
        changes[piece.sections.begin] += piece.size;
        changes[piece.sections.end] -= piece.size;
    }
    std::vector<std::pair<Bytes, std::uint32_t>> loads;
    Bytes load = 0;
    for (std::uint32_t section = 0; section < packing.sectionCount; ++section) {
        load += changes[section];
        loads.emplace_back(load, ~section);
    }
    m_tree = MaxTree(loads);
}

}  // namespace stowage
