#include "core/plan/search/partition_cache.h"

#include "core/base/rng.h"

namespace stowage::search {

namespace {

auto unplacedIn(const PartialPacking& state, SectionRange partition) {
    return state.startingIn(partition) |
           std::views::filter([&](auto index) { return state.minOffset(index) != PartialPacking::none; });
}

// A Zobrist hash of the set of unplaced pieces.
std::uint64_t hashOf(const PartialPacking& state, SectionRange partition) {
    std::uint64_t key = 0;
    for (const PartialPacking::Index index : unplacedIn(state, partition)) key += Rng(index).next();
    return key;
}

}  // namespace

bool PartitionCache::lookUp(const PartialPacking& state, SectionRange partition, Bytes capacity,
                            Offsets& offsets) const {
    const auto found = m_entries.find(hashOf(state, partition));
    if (found == m_entries.end()) return false;
    const auto stillFits = [&](PartialPacking::Index index, std::pair<PartialPacking::Index, Bytes> placed) {
        const auto [cachedIndex, offset] = placed;
        return cachedIndex == index && offset >= state.restingOffset(index) &&
               offset + state.piece(index).size <= capacity;
    };
    if (!std::ranges::equal(unplacedIn(state, partition), found->second, stillFits)) return false;
    for (const auto& [index, offset] : found->second) offsets[state.idOf(index)] = offset;
    return true;
}

void PartitionCache::store(const PartialPacking& state, SectionRange partition, const Offsets& offsets) {
    constexpr std::size_t mostStored = 500'000;
    if (m_stored > mostStored) *this = {};
    Entry& entry = m_entries[hashOf(state, partition)];
    entry.clear();
    for (const PartialPacking::Index index : unplacedIn(state, partition))
        entry.emplace_back(index, offsets[state.idOf(index)]);
    m_stored += entry.size();
}

}  // namespace stowage::search
