#pragma once

#include "core/plan/search/frontier.h"

#include <unordered_map>

namespace stowage::search {

// Remembers how sets of waiting pieces were packed, since a failure elsewhere or a restart brings the same sets up
// again. A remembered packing is checked before it is used, so it can save time and do nothing else.
class SolvedParts {
public:
    // If one fits, copies it into the offsets.
    bool recall(const Frontier& frontier, Sections part, Bytes capacity, Offsets& offsets) const;
    void remember(const Frontier& frontier, Sections part, const Offsets& offsets);

private:
    using Entry = std::vector<std::pair<Frontier::Index, Bytes>>;

    std::unordered_map<std::uint64_t, Entry> m_entries;
    std::size_t m_stored = 0;
};

}  // namespace stowage::search
