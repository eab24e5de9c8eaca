#include "core/trace/allocator_state.h"

#include "core/trace/segment_layout.h"

namespace stowage {
namespace {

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
    const auto pool = findPool(problem.document, device.pool);
    Bytes free = device.reserved.at(step) - device.unseen;
    for (const BlockId id : live) free -= problem.blocks[id].pool == pool ? problem.blocks[id].size : 0;
    const SegmentLayout layout(problem, device, step, live);
    for (const ReservedRange& range : layout.reserved()) space.scan(range);
    for (const TakenRange& range : layout.taken())
        state.rounding += range.end - range.begin - problem.blocks[range.block].size;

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
