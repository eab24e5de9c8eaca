#pragma once

#include "core/base/max_tree.h"
#include "core/plan/packing.h"

namespace stowage {

// Finds the section with the most live bytes in any range, in O(log n).
class SectionLoads {
public:
    struct Fullest {
        Bytes load = 0;
        std::uint32_t section = 0;  // Of equally full sections, this is the earliest.
    };

    explicit SectionLoads(const Packing& packing);

    Fullest fullestIn(SectionRange sections) const {
        const auto [load, complement] = m_tree.largest(sections.begin, sections.end);
        return {load, ~complement};
    }

private:
    // Section numbers are complemented, so that the earliest of equally full sections compares largest.
    MaxTree<std::pair<Bytes, std::uint32_t>> m_tree;
};

}  // namespace stowage
