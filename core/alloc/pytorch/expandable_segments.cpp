// With expandable_segments:True, a segment is a large range of addresses into which pages are mapped as needed.
#include "core/alloc/pytorch/caching_allocator.h"

namespace stowage {

// Returns a free block of at least `size`. Pages that were mapped before the device denied more stay mapped.
CachingAllocator::BlockRef CachingAllocator::growExpandable(std::uint32_t pool, Bytes size) {
    BlockRef block = findExpandableRoom(m_pools[pool], size);
    if (block == noBlock) {
        const Bytes page = m_setup.rules.pageOf(m_pools[pool].sizeClass);
        if (!deviceGrants(alignUp(size, page))) return noBlock;
        block = openSegment(pool, std::max(addressRangeFor(page), alignUp(size, page)), State::Unmapped,
                            nextSegmentAddress());
        index(block);
    }
    if (at(block).state == State::Unmapped) block = mapPages(block, size);
    while (block != noBlock && at(block).size < size) block = mapPages(at(block).above, size - at(block).size);
    if (block != noBlock) unindex(block);
    return block;
}

// Returns the start of the lowest run of free and unmapped blocks that holds the size and needs a page.
CachingAllocator::BlockRef CachingAllocator::findExpandableRoom(const BlockPool& pool, Bytes size) const {
    for (const Entry& entry : pool.unmapped) {
        const BlockRef below = at(entry.block).below;
        const BlockRef start = hasState(below, State::Free) ? below : entry.block;
        Bytes room = 0;
        for (BlockRef block = start; room < size && block != noBlock && at(block).state != State::Taken;
             block = at(block).above)
            room += at(block).size;
        if (room >= size) return start;
    }
    return noBlock;
}

// PyTorch reserves addresses for nine eighths of the device. A recording does not tell how large its device was.
Bytes CachingAllocator::addressRangeFor(Bytes page) const {
    const Bytes device = m_setup.recorded ? maxBytes : m_setup.capacity.value_or(maxBytes);
    return alignUp(std::min(device + device / 8, maxBytes / 2), page);
}

// Maps pages at the low end of an unmapped block, for as much of `size` as it holds. Returns the free block that they
// become part of. Both that block and the given one are in the index.
CachingAllocator::BlockRef CachingAllocator::mapPages(BlockRef unmapped, Bytes size) {
    const Bytes page = m_setup.rules.pageOf(m_segments[at(unmapped).segment].sizeClass);
    const Bytes bytes = std::min(alignUp(size, page), at(unmapped).size);
    if (!deviceGrants(bytes)) return noBlock;
    unindex(unmapped);
    if (bytes < at(unmapped).size) index(split(unmapped, bytes));
    setState(unmapped, State::Free);
    const BlockRef merged = coalesce(unmapped);
    index(merged);
    return merged;
}

// Unmaps the whole pages within a free block that is in the index.
void CachingAllocator::unmapPages(BlockRef block) {
    const Bytes page = m_setup.rules.pageOf(m_segments[at(block).segment].sizeClass);
    const Bytes begin = alignUp(at(block).address, page);
    const Bytes end = (at(block).address + at(block).size) / page * page;
    if (begin >= end) return;
    block = isolate(block, {begin, end - begin});
    setState(block, State::Unmapped);
    block = coalesce(block);
    at(block).isWholeSegment() ? removeSegment(block) : index(block);
}

}  // namespace stowage
