#pragma once

#include "core/alloc/allocator.h"

#include <limits>

namespace stowage {

// An allocator that cuts segments into blocks of any size, and merges a freed block with its free neighbours. This
// class keeps the blocks of each segment in a list by address, where every operation is O(1). A subclass keeps its own
// index of the free blocks, and decides which one a request takes.
class HeapAllocator : public Allocator {
public:
    void release(const Place& place, Bytes size) override;
    Bytes reserved() const override { return m_reserved; }

protected:
    using BlockRef = std::uint32_t;
    static constexpr BlockRef noBlock = std::numeric_limits<BlockRef>::max();

    // An unmapped block is a range of addresses that has no memory behind it.
    enum class State : std::uint8_t { Free, Taken, Unmapped };

    struct Node {
        Bytes address = 0;
        Bytes size = 0;
        std::uint32_t segment = 0;
        BlockRef below = noBlock;
        BlockRef above = noBlock;
        State state = State::Free;

        bool isWholeSegment() const { return below == noBlock && above == noBlock; }
    };

    using Allocator::Allocator;

    // These put a block that is not taken into the subclass's index, and remove it again. The functions below expect
    // blocks that are not in the index, unless they say otherwise.
    virtual void index(BlockRef block) = 0;
    virtual void unindex(BlockRef block) = 0;

    // The reference holds until the next block is made.
    const Node& at(BlockRef block) const { return m_nodes[block]; }
    bool hasState(BlockRef block, State state) const { return block != noBlock && at(block).state == state; }

    // Returns the only block of a new segment. Segments are numbered from 0.
    BlockRef addSegment(Bytes size, State state = State::Free);
    void removeSegment(BlockRef wholeSegment);

    // Cuts a block down to `size`, and returns the rest above it.
    BlockRef split(BlockRef block, Bytes size);
    // Merges a block with those neighbours that have its state, which it removes from the index. Returns the result.
    BlockRef coalesce(BlockRef block);
    void setState(BlockRef block, State state);

    // Hands out the low end of a free block, and indexes the rest if there is one.
    Place take(BlockRef block, Bytes size);

    // Logs the result of a search, and removes the block that was found from the index.
    void claim(BlockRef block, Bytes wanted);
    void recordAbout(BlockRef block, Moment::Kind kind, Bytes part = 0);

private:
    BlockRef addNode(const Node& node);
    void absorbAbove(BlockRef block);

    std::vector<Node> m_nodes;
    std::vector<BlockRef> m_unusedNodes;
    std::uint32_t m_segments = 0;
    Bytes m_reserved = 0;
};

}  // namespace stowage
