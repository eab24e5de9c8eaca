#pragma once

#include "core/lower/problem.h"

namespace stowage {

// The bytes that the allocator gave to a live block.
struct TakenRange {
    Bytes begin = 0;
    Bytes end = 0;
    BlockId block{};
    const Tensor* tensor = nullptr;
};

// A range within which free blocks can merge: a segment, or a run of adjacent expandable segments.
struct ReservedRange {
    Bytes begin = 0;
    Bytes end = 0;
    bool expandable = false;
    SegmentOwner owner;
    std::span<TakenRange> taken;
};

// The segments of one device at one step of a recording, with the blocks in them. Both lists are ordered by offset.
class SegmentLayout {
public:
    SegmentLayout(const Problem& problem, const TracedDevice& device, Step step, std::span<const BlockId> live);
    SegmentLayout(const SegmentLayout&) = delete;
    SegmentLayout& operator=(const SegmentLayout&) = delete;

    const std::vector<ReservedRange>& reserved() const { return m_reserved; }
    const std::vector<TakenRange>& taken() const { return m_taken; }

private:
    std::vector<TakenRange> m_taken;
    std::vector<ReservedRange> m_reserved;
};

}  // namespace stowage
