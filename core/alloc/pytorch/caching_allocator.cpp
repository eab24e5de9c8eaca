#include "core/alloc/pytorch/caching_allocator.h"

#include <ranges>

namespace stowage {

CachingAllocator::CachingAllocator(Setup setup, MomentLog* log) : HeapAllocator(log), m_setup(std::move(setup)) {
    if (!m_setup.recorded || m_setup.placesOlderBlocksAnew) return;
    m_usesRecordedAddresses = m_setup.rules == m_setup.recorded->rules;
    restoreOlderSegments();
}

std::optional<Place> CachingAllocator::allocate(Bytes request, std::uint64_t stream) {
    const std::uint32_t number = m_allocations++;
    if (!m_olderCursors.empty() && number < m_setup.recorded->olderBlocks.size())
        return restoreOlderBlock(m_setup.recorded->olderBlocks[number]);

    const Bytes size = m_setup.rules.rounded(request);
    const std::uint32_t pool = poolFor(stream, CachingRules::sizeClassOf(size));
    BlockRef block = findFreeBlock(m_pools[pool], size);
    if (block == noBlock) {
        record({.kind = Moment::Kind::Miss, .part = size});
        block = reserveWithRetries(pool, size);
        if (block == noBlock) return std::nullopt;
    } else {
        claim(block, size);
    }
    return take(block, m_setup.rules.splits(size, at(block).size - size) ? size : at(block).size);
}

void CachingAllocator::emptyCache() {
    if (!m_setup.recorded || m_emptyings >= m_setup.recorded->emptyings.size()) {
        releaseCachedBlocks();
        return;
    }
    const RecordedHeap::Emptying& emptying = m_setup.recorded->emptyings[m_emptyings++];
    for (BlockPool& pool : m_pools) {
        if (emptying.closedStreams.contains(static_cast<std::uint32_t>(pool.stream))) pool.isPrivate = false;
    }
    // The real allocator may have given back only some segments, to make room for one request.
    releaseCachedBlocks(m_usesRecordedAddresses && !m_hasLeftRecording ? &emptying : nullptr);
}

bool CachingAllocator::limitTo(Bytes capacity) {
    m_setup.capacity = capacity;
    if (deviceGrants(0)) return true;
    releaseCachedBlocks();
    return deviceGrants(0);
}

void CachingAllocator::index(BlockRef block) {
    setOf(block).insert(entryOf(block));
}

void CachingAllocator::unindex(BlockRef block) {
    setOf(block).erase(entryOf(block));
}

CachingAllocator::Entry CachingAllocator::entryOf(BlockRef block) const {
    const Node& node = at(block);
    return {node.state == State::Unmapped ? 0 : node.size, m_segments[node.segment].address, node.address, block};
}

std::set<CachingAllocator::Entry>& CachingAllocator::setOf(BlockRef block) {
    BlockPool& pool = m_pools[m_segments[at(block).segment].pool];
    return at(block).state == State::Unmapped ? pool.unmapped : pool.free;
}

std::uint32_t CachingAllocator::poolFor(std::uint64_t stream, SizeClass sizeClass) {
    const auto [entry, isNew] = m_poolNumbers.try_emplace({stream, sizeClass}, m_pools.size());
    if (isNew) {
        const bool isPrivate = m_setup.recorded && m_setup.recorded->owners[stream].privatePool != PrivatePoolId{};
        m_pools.push_back({stream, sizeClass, isPrivate});
    }
    return entry->second;
}

CachingAllocator::BlockRef CachingAllocator::findFreeBlock(const BlockPool& pool, Bytes size) const {
    auto best = pool.free.lower_bound({.size = size});
    if (m_setup.rules.expands()) {
        // A block counts with the unmapped addresses above it, so one that could grow is left for later.
        const auto reach = [&](const Entry& entry) {
            const BlockRef above = at(entry.block).above;
            return entry.size + (hasState(above, State::Unmapped) ? at(above).size : 0);
        };
        while (best != pool.free.end() && isExpandable(best->block) && std::next(best) != pool.free.end() &&
               reach(*std::next(best)) < reach(*best))
            ++best;
    } else {
        while (best != pool.free.end() && isExpandable(best->block)) ++best;
    }
    return best != pool.free.end() && m_setup.rules.mayTake(size, best->size) ? best->block : noBlock;
}

CachingAllocator::BlockRef CachingAllocator::reserveWithRetries(std::uint32_t pool, Bytes size) {
    BlockRef block = reserve(pool, size);
    if (block == noBlock && releaseOversizeBlocks(m_pools[pool], size)) block = reserve(pool, size);
    if (block != noBlock) return block;
    releaseCachedBlocks();
    return reserve(pool, size);
}

CachingAllocator::BlockRef CachingAllocator::reserve(std::uint32_t pool, Bytes size) {
    if (m_setup.rules.expands()) return growExpandable(pool, size);
    const Bytes bytes = m_setup.rules.segmentFor(size);
    return deviceGrants(bytes) ? openSegment(pool, bytes, State::Free, nextSegmentAddress()) : noBlock;
}

bool CachingAllocator::deviceGrants(Bytes bytes) {
    if (bytes <= m_setup.capacity.value_or(maxBytes - 1) - reserved()) {
        m_mostGranted = std::max(m_mostGranted, reserved() + bytes);
        return true;
    }
    record({.kind = Moment::Kind::Denied, .part = bytes});
    m_leastDenied = std::min(m_leastDenied, reserved() + std::min(bytes, maxBytes));
    m_hasLeftRecording = true;
    return false;
}

CachingAllocator::BlockRef CachingAllocator::openSegment(std::uint32_t pool, Bytes size, State state,
                                                         std::uint64_t address) {
    m_segments.push_back({address, m_pools[pool].stream, m_pools[pool].sizeClass, state == State::Unmapped, pool});
    return addSegment(size, state);
}

// A made-up address lies above, or below, every real one. Only the order of addresses matters.
std::uint64_t CachingAllocator::nextSegmentAddress() {
    if (m_usesRecordedAddresses) {
        const auto& known = m_setup.recorded->newSegments;
        if (const auto entry = known.find(m_allocations - 1); entry != known.end()) return entry->second;
    }
    m_hasLeftRecording = true;
    constexpr std::uint64_t mostSegments = std::uint64_t{1} << 32U;
    const std::uint64_t number = m_segments.size();
    return m_setup.order == AddressOrder::Ascending ? ~std::uint64_t{0} - mostSegments + number : mostSegments - number;
}

// Gives back the smallest oversize block that is large enough, or else the largest ones until they add up to that.
bool CachingAllocator::releaseOversizeBlocks(const BlockPool& pool, Bytes size) {
    const Bytes oversize = m_setup.rules.maxSplitSize();
    if (oversize == maxBytes) return false;
    Bytes lacking = std::max(size, oversize);
    auto end = pool.free.lower_bound({.size = lacking});
    if (end != pool.free.end() && !isExpandable(end->block)) ++end;
    const std::vector<Entry> candidates(pool.free.lower_bound({.size = oversize}), end);
    for (const Entry& entry : candidates | std::views::reverse) {
        if (lacking <= 0) break;
        if (isExpandable(entry.block) || !at(entry.block).isWholeSegment()) continue;
        unindex(entry.block);
        removeSegment(entry.block);
        lacking -= entry.size;
    }
    return lacking <= 0;
}

void CachingAllocator::releaseCachedBlocks(const RecordedHeap::Emptying* only) {
    for (const BlockPool& pool : m_pools) {
        if (pool.isPrivate) continue;
        for (const Entry& entry : std::vector(pool.free.begin(), pool.free.end())) {
            if (isExpandable(entry.block)) {
                if (!only || only->unmaps) unmapPages(entry.block);
            } else if (at(entry.block).isWholeSegment() && (!only || only->segments.contains(entry.segmentAddress))) {
                unindex(entry.block);
                removeSegment(entry.block);
            }
        }
    }
}

}  // namespace stowage
