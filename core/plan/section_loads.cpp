#include "core/plan/section_loads.h"

namespace stowage {

SectionLoads::SectionLoads(const Packing& packing) {
    std::vector<std::pair<Bytes, std::uint32_t>> loads;
    for (std::uint32_t section = 0; const Bytes load : loadsOf(packing)) loads.emplace_back(load, ~section++);
    m_tree = MaxTree(loads);
}

}  // namespace stowage
