// Puts the allocator into the state that it had when a recording began.
#include "core/alloc/pytorch/caching_allocator.h"

namespace stowage {

void CachingAllocator::restoreOlderSegments() {
    for (const RecordedHeap::OlderSegment& older : m_setup.recorded->olderSegments) {
        const std::uint32_t pool = poolFor(older.stream, older.sizeClass);
        const Bytes size =
            older.expandable ? addressRangeFor(m_setup.rules.pageOf(older.sizeClass)) : older.mapped[0].size;
        BlockRef block = openSegment(pool, size, older.expandable ? State::Unmapped : State::Free, older.address);
        index(block);
        m_olderCursors.push_back(block);
        if (!older.expandable) continue;
        for (const RecordedHeap::Range& range : older.mapped) {
            block = isolate(block, range);
            setState(block, State::Free);
            index(block);
        }
    }
}

Place CachingAllocator::restoreOlderBlock(const RecordedHeap::OlderBlock& older) {
    BlockRef& cursor = m_olderCursors[older.segment];
    cursor = isolate(cursor, older.range);
    return take(cursor, older.range.size);
}

// Makes a block of exactly this range, which must lie in one indexed block at or above `from`. What is left of that
// block on either side stays in the index.
CachingAllocator::BlockRef CachingAllocator::isolate(BlockRef from, RecordedHeap::Range range) {
    BlockRef block = from;
    while (at(block).address + at(block).size <= range.offset) block = at(block).above;
    unindex(block);
    if (at(block).address < range.offset) {
        const BlockRef lower = std::exchange(block, split(block, range.offset - at(block).address));
        index(lower);
    }
    if (range.size < at(block).size) index(split(block, range.size));
    return block;
}

}  // namespace stowage
