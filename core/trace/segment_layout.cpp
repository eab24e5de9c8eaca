#include "core/trace/segment_layout.h"

#include "core/alloc/pytorch/caching_rules.h"

namespace stowage {
namespace {

std::vector<ReservedRange> reservedRanges(const TracedDevice& device, Step step) {
    std::vector<ReservedRange> held;
    for (const Segment& segment : device.segments) {
        if (!segment.life.contains(step)) continue;
        const bool joins = segment.expandable && !held.empty() && held.back().expandable &&
                           held.back().end == segment.offset && held.back().owner.stream == segment.owner.stream &&
                           addressAt(device, segment.offset - 1).value_or(0) + 1 == addressAt(device, segment.offset);
        if (!joins) held.push_back({.begin = segment.offset, .expandable = segment.expandable, .owner = segment.owner});
        held.back().end = segment.offset + segment.size;
    }
    return held;
}

// The event that releases a segment does not give its size class, but its blocks or its size do.
void completeOwner(ReservedRange& range, const CachingRules& rules) {
    SegmentOwner& owner = range.owner;
    if (!range.taken.empty()) {
        const Tensor& tensor = *range.taken.front().tensor;
        const Bytes size = tensor.details->asRecorded ? tensor.details->asRecorded->size : tensor.size.value_or(0);
        if (!owner.stream) owner.stream = tensor.details->stream;
        if (!owner.sizeClass) owner.sizeClass = CachingRules::sizeClassOf(size);
    }
    const Bytes size = range.end - range.begin;
    const bool isSmall = range.expandable ? size % rules.largeSegment() != 0 : size == CachingRules::smallSegment;
    if (!owner.sizeClass) owner.sizeClass = isSmall ? SizeClass::Small : SizeClass::Large;
}

// A snapshot has the sizes that were requested. In a large segment of fixed size, a block also takes a rest of up to
// 1 MiB, which shows as a gap between it and the segment's end or a neighbour that it had at any time.
void addUnsplitRests(const Problem& problem, PoolId pool, std::span<const ReservedRange> held,
                     const CachingRules& rules) {
    std::vector<TakenRange*> candidates;
    const auto growTo = [](TakenRange& block, Bytes end) {
        if (end > block.end && end - block.end <= CachingRules::largestSmallRequest) block.end = end;
    };
    for (const ReservedRange& range : held) {
        if (range.expandable || range.owner.sizeClass == SizeClass::Small || range.taken.empty()) continue;
        for (TakenRange& block : range.taken) candidates.push_back(&block);
        TakenRange& last = range.taken.back();
        if (last.end - last.begin >= rules.maxSplitSize()) last.end = std::max(last.end, range.end);
        growTo(last, range.end);
    }
    for (const Tensor& neighbour : problem.document.tensors) {
        if (neighbour.pool != pool || !neighbour.recordedOffset) continue;
        const auto above = std::ranges::lower_bound(candidates, *neighbour.recordedOffset, {}, &TakenRange::begin);
        if (above == candidates.begin()) continue;
        TakenRange& block = *above[-1];
        const bool isLarge = CachingRules::sizeClassOf(neighbour.size.value_or(0)) == SizeClass::Large;
        const bool coexists = neighbour.first <= block.tensor->last && block.tensor->first <= neighbour.last;
        if (isLarge && coexists) growTo(block, *neighbour.recordedOffset);
    }
}

}  // namespace

SegmentLayout::SegmentLayout(const Problem& problem, const TracedDevice& device, Step step,
                             std::span<const BlockId> live)
    : m_reserved(reservedRanges(device, step)) {
    const CachingRules rules(*problem.document.trace);
    const auto pool = findPool(problem.document, device.pool);
    for (const BlockId id : live) {
        const Block& block = problem.blocks[id];
        const Tensor* tensor = tensorOf(problem, block.owner);
        if (block.pool != pool || device.segments.empty() || !tensor || !tensor->recordedOffset) continue;
        const Bytes size = rules.rounded(problem.items[block.owner].size);
        m_taken.push_back({*tensor->recordedOffset, *tensor->recordedOffset + size, id, tensor});
    }
    std::ranges::sort(m_taken, {}, &TakenRange::begin);
    for (ReservedRange& range : m_reserved) {
        const auto first = std::ranges::lower_bound(m_taken, range.begin, {}, &TakenRange::begin);
        range.taken = {first, std::ranges::lower_bound(m_taken, range.end, {}, &TakenRange::begin)};
        completeOwner(range, rules);
    }
    if (pool && !m_reserved.empty()) addUnsplitRests(problem, *pool, m_reserved, rules);
}

}  // namespace stowage
