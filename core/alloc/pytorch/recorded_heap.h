#pragma once

#include "core/alloc/pytorch/caching_rules.h"

#include <set>

namespace stowage {

// What a snapshot tells PyTorch's allocator besides the requests. Allocations and emptyings of the cache are known by
// their number in the order of the calls. The stream of a call is a position in `owners`.
struct RecordedHeap {
    struct Range {
        Bytes offset = 0;
        Bytes size = 0;
    };

    // A segment that was reserved before the recording began.
    struct OlderSegment {
        std::uint64_t address = 0;
        std::uint32_t stream = 0;
        SizeClass sizeClass = SizeClass::Large;
        bool expandable = false;
        std::vector<Range> mapped;  // A segment that is not expandable has one range.
    };

    struct OlderBlock {
        std::uint32_t segment = 0;
        Range range;
    };

    struct Emptying {
        std::set<std::uint64_t> segments;       // The addresses of the segments that were given back.
        bool unmaps = false;                    // Pages of expandable segments were given back.
        std::set<std::uint32_t> closedStreams;  // The private pools of these were given up.
    };

    CachingRules rules;
    std::vector<SegmentOwner> owners;
    std::vector<OlderSegment> olderSegments;
    std::vector<OlderBlock> olderBlocks;                 // These are the first allocations, by segment and offset.
    std::map<std::uint32_t, std::uint64_t> newSegments;  // The address of the segment that an allocation reserved.
    std::vector<Emptying> emptyings;
};

}  // namespace stowage
