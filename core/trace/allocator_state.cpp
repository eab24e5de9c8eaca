#include "core/trace/allocator_state.h"

#include "core/trace/call_site.h"

namespace stowage {
namespace {

using Cause = Diagnosis::Cause;

struct AddressRange {
    Bytes begin = 0;
    Bytes end = 0;
    BlockId block{};
};

// Returns the ranges within which free blocks can merge: each segment, or each run of adjacent expandable segments.
std::vector<AddressRange> reservedRanges(const TracedDevice& device, Step step) {
    std::vector<AddressRange> held;
    bool mayGrow = false;
    for (const Segment& segment : device.segments) {
        if (!segment.life.contains(step)) continue;
        const bool joins = mayGrow && segment.expandable && held.back().end == segment.offset &&
                           addressAt(device, segment.offset - 1).value_or(0) + 1 == addressAt(device, segment.offset);
        if (!joins) held.push_back({.begin = segment.offset});
        held.back().end = segment.offset + segment.size;
        mayGrow = segment.expandable;
    }
    return held;
}

// Walks up through one device's segments, and the blocks in them.
class FreeSpaceScan {
public:
    Bytes largest = 0;
    std::vector<std::pair<Bytes, BlockId>> splitters;  // Each has the free bytes around it.

    void scan(std::span<const AddressRange> held, std::vector<AddressRange> taken) {
        std::ranges::sort(taken, {}, &AddressRange::begin);
        auto next = taken.begin();
        for (const AddressRange& segment : held) {
            Bytes reached = segment.begin;
            m_holeBelow = 0;
            for (; next != taken.end() && next->begin < segment.end; ++next) {
                if (next->begin > reached) endRun(next->begin - reached);
                if (next->end > segment.begin) m_run.push_back(*next);
                reached = std::max(reached, next->end);
            }
            endRun(std::max<Bytes>(segment.end - reached, 0));
        }
    }

private:
    void endRun(Bytes holeAbove) {
        const Bytes around = std::exchange(m_holeBelow, holeAbove) + holeAbove;
        largest = std::max(largest, holeAbove);
        if (!m_run.empty() && m_run.back().end - m_run.front().begin < around) {
            for (const AddressRange& block : m_run) splitters.emplace_back(around, block.block);
        }
        m_run.clear();
    }

    std::vector<AddressRange> m_run;  // Blocks with no hole between them.
    Bytes m_holeBelow = 0;
};

std::string describeRequest(const Problem& problem, const OutOfMemory& request) {
    const std::string source = request.stack ? CallSites(*problem.document.trace).of(*request.stack).source : "";
    return fmt::format("{} asked for {}", source.empty() ? "the program" : source, formatBytes(request.size));
}

}  // namespace

std::vector<const TracedDevice*> plannedDevices(const Problem& problem) {
    std::vector<const TracedDevice*> devices;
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
    for (const TracedDevice* device : devices) {
        const auto pool = findPool(problem.document, device->pool);
        Bytes free = device->reserved.at(step) - device->unseen;
        std::vector<AddressRange> taken;
        for (const BlockId id : live) {
            const Block& block = problem.blocks[id];
            if (block.pool != pool) continue;
            free -= block.size;
            state.rounding += alignUp(block.size, blockRoundingOf(device->pool)) - block.size;
            if (const Tensor* tensor = tensorOf(problem, block.owner); tensor && tensor->recordedOffset)
                taken.push_back({*tensor->recordedOffset,
                                 alignUp(*tensor->recordedOffset + block.size, blockRoundingOf(device->pool)), id});
        }
        state.reserved += device->reserved.at(step);
        state.free += std::max<Bytes>(free, 0);
        space.scan(reservedRanges(*device, step), std::move(taken));
        if (!device->segments.empty()) state.largestFree = space.largest;
    }
    std::ranges::stable_sort(space.splitters, std::greater{}, [](const auto& entry) { return entry.first; });
    for (const auto& entry : space.splitters) state.splitters.push_back(entry.second);
    return state;
}

Diagnosis diagnoseFailure(const Problem& problem, const DeviceFailure& failure) {
    const OutOfMemory& request = *failure.request;
    const AllocatorState state = allocatorStateAt(problem, request.step, failure.device).value_or(AllocatorState());
    const std::string asked = describeRequest(problem, request);
    const Bytes outside = request.deviceFree.value_or(0);
    const Bytes inside = std::max<Bytes>(state.free - state.rounding, 0);
    const std::string free = fmt::format("{} free in the cache and {} on the device", formatBytes(inside),
                                         request.deviceFree ? formatBytes(outside) : "an unrecorded amount");
    if (const Bytes lack = request.size - inside - outside; lack > 0)
        return {Cause::Demand, fmt::format("Demand: {}, with {}. Even without holes, {}{} is lacking.", asked, free,
                                           request.deviceFree ? "" : "up to ", formatBytes(lack))};
    if (state.largestFree >= request.size) {
        constexpr auto wording =
            "There was room: {}, and a block of {} was free. The allocator may have kept that for another stream or "
            "size.";
        return {Cause::Other, fmt::format(wording, asked, formatBytes(*state.largestFree))};
    }
    if (outside >= request.size) {
        constexpr auto wording =
            "There was room: {}, with {}. A limit on the process, or rounding to a whole segment, may be to blame.";
        return {Cause::Other, fmt::format(wording, asked, free)};
    }
    const std::string obstacle =
        state.largestFree ? "no free block above " + formatBytes(*state.largestFree) : "not in one piece";
    return {Cause::Fragmentation, fmt::format("Fragmentation: {}, with {}, but {}.", asked, free, obstacle)};
}

std::optional<Diagnosis> diagnoseReserved(const Problem& problem) {
    const Bytes reserved = reservedBytes(problem).peak;
    if (reserved == 0) return std::nullopt;
    Bytes needed = 0;
    for (const TracedDevice* device : plannedDevices(problem)) {
        const auto pool = std::ranges::find(problem.pools, findPool(problem.document, device->pool), &Pool::id);
        if (device->reserved.peak > 0) needed += device->unseen + (pool == problem.pools.end() ? 0 : pool->lowerBound);
    }
    // Once a fifth of the reserved bytes is never in use, a better layout saves more than most changes to a model.
    const Bytes spare = std::max<Bytes>(reserved - needed, 0);
    const bool demand = spare <= reserved / 5;
    return Diagnosis{
        demand ? Cause::Demand : Cause::Fragmentation,
        fmt::format(
            "{}: at the peak, blocks fill {} of the {} that is reserved at most. A perfect layout would save {}.",
            demand ? "Demand" : "Fragmentation or caching", formatPercent(reserved - spare, reserved),
            formatBytes(reserved), formatBytes(spare))};
}

}  // namespace stowage
