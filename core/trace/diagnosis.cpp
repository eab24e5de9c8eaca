#include "core/trace/diagnosis.h"

#include "core/alloc/pytorch/caching_rules.h"
#include "core/torch/call_site.h"

namespace stowage {
namespace {

using Cause = Diagnosis::Cause;

std::string describeRequest(const Problem& problem, const OutOfMemory& request) {
    const std::string source = request.stack ? CallSites(*problem.document.trace).of(*request.stack).source : "";
    return fmt::format("{} asked for {}", source.empty() ? "the program" : source, formatBytes(request.size));
}

class FailureAnalysis {
public:
    FailureAnalysis(const Problem& problem, const DeviceFailure& failure, const AllocatorState& state)
        : m_problem(problem),
          m_request(*failure.request),
          m_state(state),
          m_rules(*problem.document.trace),
          m_cached(std::max<Bytes>(state.free - state.rounding, 0)),
          m_outside(m_request.deviceFree.value_or(0)),
          m_segment(m_rules.segmentFor(m_request.size)) {}

    Diagnosis diagnose() const {
        const auto serves = [this](const FreeBlock& block) {
            return block.size >= m_request.size && !obstacleTo(block);
        };
        if (const auto block = std::ranges::find_if(m_state.freeBlocks, serves); block != m_state.freeBlocks.end())
            return despiteFreeBlock(block->size);
        if (m_outside >= m_segment) {
            constexpr auto wording =
                "There was room on the device: {}. A limit such as set_per_process_memory_fraction, the driver's own "
                "needs or another process kept the allocator from reserving {}.";
            return {Cause::Other, fmt::format(wording, situation(), formatBytes(m_segment))};
        }
        // Without holes, the free memory would serve either as one cached block or, given back, as a new segment.
        const bool wouldFit = m_cached >= m_request.size || m_cached + m_outside >= m_segment;
        return wouldFit ? fragmentation() : demand();
    }

private:
    std::string situation() const {
        return fmt::format("{}, with {} free in the cache and {} on the device", describeRequest(m_problem, m_request),
                           formatBytes(m_cached),
                           m_request.deviceFree ? formatBytes(m_outside) : "an unrecorded amount");
    }

    // Says why the request may not take a free block that is large enough.
    std::optional<std::string> obstacleTo(const FreeBlock& block) const {
        const SegmentOwner& owner = block.owner;
        const SegmentOwner& wanted = m_request.owner;
        if (owner.privatePool != wanted.privatePool) {
            return owner.privatePool == PrivatePoolId{} ? "lies outside the private pool that the request is for"
                                                        : "lies in the private pool of a CUDA graph or a MemPool";
        }
        if (owner.stream && wanted.stream && owner.stream != wanted.stream)
            return fmt::format("belongs to stream {:#x}, and the request is on stream {:#x}", *owner.stream,
                               *wanted.stream);
        if (owner.sizeClass != CachingRules::sizeClassOf(m_request.size)) {
            return owner.sizeClass == SizeClass::Large ? "is in the large pool, which serves no request of up to 1 MiB"
                                                       : "is in the small pool, which serves no request above 1 MiB";
        }
        if (m_rules.mayTake(m_request.size, block.size)) return std::nullopt;
        return fmt::format("may not be split, because max_split_size_mb is {}", m_rules.maxSplitSize() >> 20);
    }

    // Returns a sentence that begins with a space.
    std::string describeSegment() const {
        if (m_rules.expands())
            return fmt::format(" Expandable segments grow by whole pages, here by up to {}.", formatBytes(m_segment));
        return fmt::format(" For this request the allocator needs a new segment of {}.", formatBytes(m_segment));
    }

    Diagnosis despiteFreeBlock(Bytes size) const {
        const std::string asked = describeRequest(m_problem, m_request);
        if (std::ranges::any_of(m_problem.items, &Item::whatIf))
            return {Cause::Other, fmt::format("With the what-ifs there is room: {}, and a block of {} is free.", asked,
                                              formatBytes(size))};
        constexpr auto wording =
            "Unknown cause: {}, and a block of {} was free. The trace does not show why the allocator passed it over; "
            "it may belong to another stream or a private pool.";
        return {Cause::Other, fmt::format(wording, asked, formatBytes(size))};
    }

    Diagnosis demand() const {
        const Bytes free = m_cached + m_outside;
        const Bytes lack = (free < m_request.size ? m_request.size : m_segment) - free;
        if (!m_request.deviceFree) {
            constexpr auto wording =
                "Demand, as far as the trace shows: {}. Even without holes, the cache lacks {}. If the device had that "
                "much free, the cause is fragmentation; a memory snapshot records it.";
            return {Cause::Demand, fmt::format(wording, situation(), formatBytes(lack))};
        }
        const std::string segment = free < m_request.size ? "" : describeSegment();
        return {Cause::Demand, fmt::format("Demand: {}.{} Even without holes, {} is lacking.", situation(), segment,
                                           formatBytes(lack))};
    }

    Diagnosis fragmentation() const {
        std::string obstacle = "not in a piece that the request could take";
        if (!m_state.freeBlocks.empty()) {
            const FreeBlock largest = std::ranges::max(m_state.freeBlocks, {}, &FreeBlock::size);
            const std::string size = formatBytes(largest.size);
            obstacle = largest.size < m_request.size
                           ? "no free block above " + size
                           : fmt::format("the largest free block, of {}, {}", size, obstacleTo(largest).value());
        }
        const std::string segment = m_outside < m_request.size ? "" : describeSegment();
        return {Cause::Fragmentation, fmt::format("Fragmentation: {}, but {}.{}", situation(), obstacle, segment)};
    }

    const Problem& m_problem;
    const OutOfMemory& m_request;
    const AllocatorState& m_state;
    CachingRules m_rules;
    Bytes m_cached;   // The free bytes in the allocator's cache.
    Bytes m_outside;  // The free bytes on the device.
    Bytes m_segment;  // What the allocator asked of the device.
};

}  // namespace

Diagnosis diagnoseFailure(const Problem& problem, const DeviceFailure& failure) {
    const auto state = allocatorStateAt(problem, failure.request->step, failure.device);
    const auto pool = findPool(problem.document, failure.device->pool);
    const bool holdsBlocks = std::ranges::find(problem.blocks, pool, &Block::pool) != problem.blocks.end();
    if (!state && holdsBlocks)
        return {Cause::Other,
                fmt::format("Unknown cause: {}, and the trace does not show what the allocator had reserved.",
                            describeRequest(problem, *failure.request))};
    return FailureAnalysis(problem, failure, state.value_or(AllocatorState())).diagnose();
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
