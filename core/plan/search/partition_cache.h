#pragma once

#include "core/plan/search/partial_packing.h"

#include <unordered_map>

namespace stowage::search {

// Caches how sets of unplaced pieces were packed, since backtracking and restarts bring the same sets up again. An
// entry is checked before it is used, so a stale entry or a hash collision does no harm.
class PartitionCache {
public:
    // If the cached packing of the partition still fits, copies it into the offsets and returns true.
    bool lookUp(const PartialPacking& state, SectionRange partition, Bytes capacity, Offsets& offsets) const;
    void store(const PartialPacking& state, SectionRange partition, const Offsets& offsets);

private:
    using Entry = std::vector<std::pair<PartialPacking::Index, Bytes>>;

    std::unordered_map<std::uint64_t, Entry> m_entries;
    std::size_t m_stored = 0;  // How many offsets have been stored since the cache was last emptied.
};

}  // namespace stowage::search
