#include "core/trace/recorded_workload.h"

#include "core/alloc/pytorch/recorded_heap.h"
#include "core/trace/segment_layout.h"

namespace stowage {
namespace {

class WorkloadBuilder {
public:
    WorkloadBuilder(const Problem& problem, const TracedDevice& device)
        : m_problem(problem), m_device(device), m_pool(findPool(problem.document, device.pool)) {
        m_heap.rules = CachingRules(*problem.document.trace);
        for (const Segment& segment : device.segments) {
            if (segment.owner.privatePool != PrivatePoolId{}) m_privateSegments.push_back(&segment);
        }
    }

    Workload build() {
        addBlocks();
        for (const OutOfMemory& failure : m_device.failures) {
            if (failure.size == 0) continue;
            for (const Call::Kind kind : {Call::Kind::Allocate, Call::Kind::Free})
                m_calls.push_back({failure.step, kind, std::nullopt, failure.size, streamOf(failure.owner)});
        }
        std::ranges::sort(m_calls, {}, &Call::order);
        addEmptyings();
        const bool hasAddresses = isAsRecorded(m_problem, m_device);
        if (hasAddresses) addOlderSegments();
        Workload workload = numberCalls(std::move(m_calls), m_problem.blocks.size());
        if (hasAddresses) addNewSegments(workload.calls);
        workload.recorded = std::make_shared<const RecordedHeap>(std::move(m_heap));
        return workload;
    }

private:
    std::uint32_t streamOf(const SegmentOwner& owner) {
        const SegmentOwner key{owner.stream.value_or(0), std::nullopt, owner.privatePool};
        const auto [entry, isNew] = m_streams.try_emplace(key, m_heap.owners.size());
        if (isNew) m_heap.owners.push_back(key);
        return entry->second;
    }

    // A block lies in a private pool if its segment does.
    PrivatePoolId privatePoolOf(const Tensor& tensor, Step step) const {
        if (!tensor.recordedOffset) return {};
        const auto above = std::ranges::upper_bound(m_privateSegments, *tensor.recordedOffset, {}, &Segment::offset);
        for (auto entry = above; entry != m_privateSegments.begin();) {
            const Segment& segment = **--entry;
            if (!segment.life.contains(step)) continue;
            return *tensor.recordedOffset < segment.offset + segment.size ? segment.owner.privatePool : PrivatePoolId{};
        }
        return {};
    }

    void addBlocks() {
        for (const BlockId id : m_problem.blocks.ids()) {
            const Block& block = m_problem.blocks[id];
            const Bytes size = m_problem.items[block.owner].size;
            if (block.pool != m_pool || size == 0) continue;
            const Tensor* tensor = tensorOf(m_problem, block.owner);
            const std::uint32_t stream =
                streamOf(tensor ? SegmentOwner{tensor->details->stream, {}, privatePoolOf(*tensor, block.life.first)}
                                : SegmentOwner());
            m_calls.push_back({block.life.first, Call::Kind::Allocate, id, size, stream});
            if (block.life.last + 1 < m_problem.steps)
                m_calls.push_back({block.life.last, Call::Kind::Free, id, size, stream});
        }
    }

    // The segments that are given back between two calls make one emptying.
    void addEmptyings() {
        std::map<std::size_t, std::pair<Step, RecordedHeap::Emptying>> byNextCall;
        for (const Segment& segment : m_device.segments) {
            const Step step = segment.life.last + 1;
            if (segment.life.last >= m_problem.steps - 1) continue;
            const auto next = std::ranges::lower_bound(m_calls, step, {}, &Call::step) - m_calls.begin();
            auto& [when, emptying] = byNextCall[next];
            when = step;
            emptying.segments.insert(addressAt(m_device, segment.offset).value_or(0));
            emptying.unmaps = emptying.unmaps || segment.expandable;
            if (segment.owner.privatePool != PrivatePoolId{}) emptying.closedStreams.insert(streamOf(segment.owner));
        }
        const auto calls = std::ssize(m_calls);
        for (auto& [next, entry] : byNextCall) {
            m_calls.push_back({entry.first, Call::Kind::EmptyCache});
            m_heap.emptyings.push_back(std::move(entry.second));
        }
        std::ranges::inplace_merge(m_calls, m_calls.begin() + calls, {}, &Call::order);
    }

    // The mapped ranges of one pool are parts of one expandable segment.
    std::uint32_t olderSegmentFor(const ReservedRange& range) {
        const RecordedHeap::OlderSegment fresh{addressAt(m_device, range.begin).value_or(0), streamOf(range.owner),
                                               *range.owner.sizeClass, range.expandable};
        auto& segments = m_heap.olderSegments;
        auto number = static_cast<std::uint32_t>(segments.size());
        if (range.expandable) number = m_expandable.try_emplace({fresh.stream, fresh.sizeClass}, number).first->second;
        if (number == segments.size()) segments.push_back(fresh);
        return number;
    }

    // Returns false if the range overlaps another, as only an edited file can have it.
    bool addOlderRange(const ReservedRange& range, std::vector<std::pair<RecordedHeap::OlderBlock, BlockId>>& blocks) {
        const std::uint32_t number = olderSegmentFor(range);
        RecordedHeap::OlderSegment& segment = m_heap.olderSegments[number];
        const std::uint64_t distance = addressAt(m_device, range.begin).value_or(0) - segment.address;
        const auto start = static_cast<Bytes>(distance);
        if (distance >= maxBytes / 4 || range.end - range.begin >= maxBytes / 4) return false;
        if (!segment.mapped.empty() && start < segment.mapped.back().offset + segment.mapped.back().size) return false;
        segment.mapped.push_back({start, range.end - range.begin});
        for (Bytes reached = range.begin; const TakenRange& taken : range.taken) {
            const Bytes end = std::min(taken.end, range.end);
            if (std::exchange(reached, end) > taken.begin) return false;
            blocks.push_back({{number, {start + taken.begin - range.begin, end - taken.begin}}, taken.block});
        }
        return true;
    }

    // Unless every block of step 0 lies in a segment, none is restored, and the allocator places them all anew.
    void addOlderSegments() {
        const auto isOlder = [](const Call& call) { return call.step == 0 && call.kind == Call::Kind::Allocate; };
        const std::span older(m_calls.begin(), std::ranges::partition_point(m_calls, isOlder));
        std::vector<BlockId> live;
        for (const Call& call : older) {
            if (call.block) live.push_back(*call.block);
        }
        const SegmentLayout layout(m_problem, m_device, 0, live);
        std::vector<std::pair<RecordedHeap::OlderBlock, BlockId>> blocks;
        const bool isSound = std::ranges::all_of(layout.reserved(), [&](const ReservedRange& range) {
            return range.begin == range.end || addOlderRange(range, blocks);
        });
        if (!isSound || blocks.size() != older.size()) {
            m_heap.olderSegments.clear();
            return;
        }
        std::map<std::optional<BlockId>, Call> calls;
        for (const Call& call : older) calls[call.block] = call;
        for (const auto& [block, id] : blocks) {
            older[m_heap.olderBlocks.size()] = calls.at(id);
            m_heap.olderBlocks.push_back(block);
        }
    }

    // A segment is recorded just before the allocation that needed it.
    void addNewSegments(std::span<const Call> calls) {
        for (const Segment& segment : m_device.segments) {
            if (segment.life.first == 0) continue;
            const auto call = std::ranges::lower_bound(calls, segment.life.first, {}, &Call::step);
            if (call != calls.end() && call->kind == Call::Kind::Allocate)
                m_heap.newSegments.try_emplace(call->allocation, addressAt(m_device, segment.offset).value_or(0));
        }
    }

    const Problem& m_problem;
    const TracedDevice& m_device;
    std::optional<PoolId> m_pool;
    std::vector<const Segment*> m_privateSegments;
    std::map<SegmentOwner, std::uint32_t> m_streams;
    std::map<std::pair<std::uint32_t, SizeClass>, std::uint32_t> m_expandable;
    std::vector<Call> m_calls;
    RecordedHeap m_heap;
};

}  // namespace

Workload recordedWorkloadOf(const Problem& problem, const TracedDevice& device) {
    return WorkloadBuilder(problem, device).build();
}

bool isAsRecorded(const Problem& problem, const TracedDevice& device) {
    const auto pool = findPool(problem.document, device.pool);
    return !problem.capabilities.isPrediction && !problem.document.tensors.any([&](const Tensor& tensor) {
        return tensor.pool == pool && (tensor.details->asRecorded || !tensor.recordedOffset);
    });
}

const TracedDevice* deviceOfMostInterest(const Document& document) {
    const Trace& trace = *document.trace;
    if (document.options.pool) return findDevice(trace, *document.options.pool);
    const auto interest = [](const TracedDevice& device) {
        return std::tuple(device.failures.empty() ? -maxStep : -device.failures.front().step, device.reserved.peak,
                          device.addresses.empty() ? 0 : device.addresses.back().offset);
    };
    return trace.devices.empty() ? nullptr : &*std::ranges::max_element(trace.devices, {}, interest);
}

}  // namespace stowage
