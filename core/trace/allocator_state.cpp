#include "core/trace/allocator_state.h"

#include "core/trace/caching_rules.h"

namespace stowage {
namespace {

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

// Walks up through reserved ranges, and the blocks in them.
class FreeSpaceScan {
public:
    std::vector<FreeBlock> freeBlocks;
    std::vector<std::pair<Bytes, BlockId>> splitters;  // Each has the free bytes around it.

    void scan(const ReservedRange& range) {
        Bytes reached = range.begin;
        m_holeBelow = 0;
        for (const TakenRange& block : range.taken) {
            if (block.begin > reached) endRun({block.begin - reached, range.owner});
            m_run.push_back(block);
            reached = std::max(reached, block.end);
        }
        endRun({std::max<Bytes>(range.end - reached, 0), range.owner});
    }

private:
    void endRun(const FreeBlock& above) {
        const Bytes around = std::exchange(m_holeBelow, above.size) + above.size;
        if (above.size > 0) freeBlocks.push_back(above);
        if (!m_run.empty() && m_run.back().end - m_run.front().begin < around) {
            for (const TakenRange& block : m_run) splitters.emplace_back(around, block.block);
        }
        m_run.clear();
    }

    std::vector<TakenRange> m_run;  // Blocks with no hole between them.
    Bytes m_holeBelow = 0;
};

// Adds one device to `state` and to `space`.
void addDevice(const Problem& problem, const TracedDevice& device, Step step, std::span<const BlockId> live,
               AllocatorState& state, FreeSpaceScan& space) {
    const CachingRules rules(*problem.document.trace);
    const auto pool = findPool(problem.document, device.pool);
    Bytes free = device.reserved.at(step) - device.unseen;
    std::vector<TakenRange> taken;
    for (const BlockId id : live) {
        const Block& block = problem.blocks[id];
        if (block.pool != pool) continue;
        free -= block.size;
        const Tensor* tensor = tensorOf(problem, block.owner);
        if (device.segments.empty() || !tensor || !tensor->recordedOffset) continue;
        const Bytes size = rules.rounded(problem.items[block.owner].size);
        taken.push_back({*tensor->recordedOffset, *tensor->recordedOffset + size, id, tensor});
    }
    std::ranges::sort(taken, {}, &TakenRange::begin);

    std::vector<ReservedRange> held = reservedRanges(device, step);
    for (ReservedRange& range : held) {
        const auto first = std::ranges::lower_bound(taken, range.begin, {}, &TakenRange::begin);
        range.taken = {first, std::ranges::lower_bound(taken, range.end, {}, &TakenRange::begin)};
        completeOwner(range, rules);
    }
    if (pool && !held.empty()) addUnsplitRests(problem, *pool, held, rules);
    for (const ReservedRange& range : held) space.scan(range);
    for (const TakenRange& range : taken) state.rounding += range.end - range.begin - problem.blocks[range.block].size;

    state.reserved += device.reserved.at(step);
    state.free += std::max<Bytes>(free, 0);
    if (!device.segments.empty()) state.largestFree = 0;
}

}  // namespace

std::vector<const TracedDevice*> plannedDevices(const Problem& problem) {
    std::vector<const TracedDevice*> devices;
    if (problem.capabilities.isPrediction) return devices;
    for (const TracedDevice& device : problem.document.trace->devices) {
        if (problem.document.options.pool.value_or(device.pool) == device.pool) devices.push_back(&device);
    }
    return devices;
}

Profile reservedBytes(const Problem& problem) {
    const Lifetime planned = plannedSteps(problem);
    std::vector<Lifetime> lifetimes;
    std::vector<Bytes> sizes;
    for (const TracedDevice* device : plannedDevices(problem)) {
        for (std::size_t level = 0; level < device->reserved.levels.size(); ++level) {
            const Lifetime steps = device->reserved.stepsOf(level);
            if (!steps.overlaps(planned)) continue;
            lifetimes.push_back(steps.within(planned));
            sizes.push_back(device->reserved.levels[level].value);
        }
    }
    return sumOverSteps(lifetimes, sizes);
}

std::vector<DeviceFailure> failuresOf(const Problem& problem) {
    std::vector<DeviceFailure> failures;
    for (const TracedDevice* device : plannedDevices(problem)) {
        for (const OutOfMemory& request : device->failures) {
            if (plannedSteps(problem).contains(request.step)) failures.push_back({device, &request});
        }
    }
    std::ranges::stable_sort(failures, {}, [](const DeviceFailure& failure) { return failure.request->step; });
    return failures;
}

std::optional<AllocatorState> allocatorStateAt(const Problem& problem, Step step, const TracedDevice* only) {
    std::vector<const TracedDevice*> devices = only ? std::vector{only} : plannedDevices(problem);
    std::erase_if(devices, [](const TracedDevice* device) { return device->reserved.peak == 0; });
    if (devices.empty()) return std::nullopt;

    const std::vector<BlockId> live = blocksLiveAt(problem, step);
    AllocatorState state;
    FreeSpaceScan space;
    for (const TracedDevice* device : devices) addDevice(problem, *device, step, live, state, space);
    state.freeBlocks = std::move(space.freeBlocks);
    if (!state.freeBlocks.empty()) state.largestFree = std::ranges::max(state.freeBlocks, {}, &FreeBlock::size).size;
    std::ranges::stable_sort(space.splitters, std::greater{}, [](const auto& entry) { return entry.first; });
    for (const auto& entry : space.splitters) state.splitters.push_back(entry.second);
    return state;
}

}  // namespace stowage
