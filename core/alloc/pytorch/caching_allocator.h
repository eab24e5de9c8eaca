#pragma once

#include "core/alloc/heap_allocator.h"
#include "core/alloc/pytorch/recorded_heap.h"

#include <memory>

namespace stowage {

// PyTorch's CUDA caching allocator (c10/cuda/CUDACachingAllocator.cpp). A request costs O(log n), and giving memory
// back costs O(n) for n free blocks. A copy goes on independently, and shares only the log.
class CachingAllocator final : public HeapAllocator {
public:
    // Equal free blocks are chosen by address, and only the driver knows where it will put a segment.
    enum class AddressOrder : std::uint8_t { Ascending, Descending };

    struct Setup {
        CachingRules rules;
        std::optional<Bytes> capacity;
        AddressOrder order = AddressOrder::Ascending;
        std::shared_ptr<const RecordedHeap> recorded;
        bool placesOlderBlocksAnew = false;  // Otherwise they lie where the recording has them.
    };

    struct SegmentInfo {
        std::uint64_t address = 0;
        std::uint64_t stream = 0;
        SizeClass sizeClass = SizeClass::Large;
        bool expandable = false;
        std::uint32_t pool = 0;
    };

    explicit CachingAllocator(Setup setup, MomentLog* log = nullptr);

    std::optional<Place> allocate(Bytes request, std::uint64_t stream) override;
    void emptyCache() override;

    // Counts a request without serving it, as when it failed in the recording.
    void skipAllocation() { ++m_allocations; }

    // Empties the cache if more than the capacity is reserved. Returns false if that is not enough.
    bool limitTo(Bytes capacity);
    // Every capacity from the first of these up to, but not including, the second would have given the same run.
    Bytes mostGranted() const { return m_mostGranted; }
    Bytes leastDenied() const { return m_leastDenied; }

    const std::vector<SegmentInfo>& segments() const { return m_segments; }
    std::uint64_t addressOf(const Place& place) const {
        return m_segments[place.segment].address + static_cast<std::uint64_t>(place.address);
    }

private:
    struct Entry {
        Bytes size = 0;  // An unmapped block has 0 here, so that those are ordered by address alone.
        std::uint64_t segmentAddress = 0;
        Bytes offset = 0;
        BlockRef block = 0;

        auto operator<=>(const Entry&) const = default;
    };

    // The blocks of one stream and one size class.
    struct BlockPool {
        std::uint64_t stream = 0;
        SizeClass sizeClass = SizeClass::Large;
        bool isPrivate = false;  // A CUDA graph may replay into these segments, so they are not given back.
        std::set<Entry> free;
        std::set<Entry> unmapped;
    };

    void index(BlockRef block) override;
    void unindex(BlockRef block) override;
    Entry entryOf(BlockRef block) const;
    std::set<Entry>& setOf(BlockRef block);
    bool isExpandable(BlockRef block) const { return m_segments[at(block).segment].expandable; }
    std::uint32_t poolFor(std::uint64_t stream, SizeClass sizeClass);

    BlockRef findFreeBlock(const BlockPool& pool, Bytes size) const;
    BlockRef reserveWithRetries(std::uint32_t pool, Bytes size);
    BlockRef reserve(std::uint32_t pool, Bytes size);
    bool deviceGrants(Bytes bytes);
    BlockRef openSegment(std::uint32_t pool, Bytes size, State state, std::uint64_t address);
    std::uint64_t nextSegmentAddress();
    bool releaseOversizeBlocks(const BlockPool& pool, Bytes size);
    void releaseCachedBlocks(const RecordedHeap::Emptying* only = nullptr);

    // These are in expandable_segments.cpp.
    BlockRef growExpandable(std::uint32_t pool, Bytes size);
    BlockRef findExpandableRoom(const BlockPool& pool, Bytes size) const;
    Bytes addressRangeFor(Bytes page) const;
    BlockRef mapPages(BlockRef unmapped, Bytes size);
    void unmapPages(BlockRef block);

    // These are in older_blocks.cpp.
    void restoreOlderSegments();
    Place restoreOlderBlock(const RecordedHeap::OlderBlock& older);
    BlockRef isolate(BlockRef from, RecordedHeap::Range range);

    Setup m_setup;
    std::vector<BlockPool> m_pools;
    std::map<std::pair<std::uint64_t, SizeClass>, std::uint32_t> m_poolNumbers;
    std::vector<SegmentInfo> m_segments;
    std::vector<BlockRef> m_olderCursors;  // For each older segment, a block at or below its next older block.
    std::uint32_t m_allocations = 0;
    std::size_t m_emptyings = 0;
    Bytes m_mostGranted = 0;
    Bytes m_leastDenied = maxBytes;
    bool m_usesRecordedAddresses = false;
    bool m_hasLeftRecording = false;  // The segments are no longer those of the recording.
};

}  // namespace stowage
