#include "core/io/trace/address_space.h"
#include "core/trace/call_site.h"

#include <cmath>
#include <unordered_map>

namespace stowage::trace {
namespace {

// One block, from its allocation to its free.
struct Allocation {
    const Event* event = nullptr;  // Its allocation, or else its free or its entry in the final state.
    Lifetime life;
};

// Matches the allocations and frees of one device.
class DeviceHistory {
public:
    DeviceHistory(const Recording& recording, const RecordedDevice& source, std::span<const Step> steps)
        : m_events(recording.events), m_source(source), m_steps(steps), m_lastStep(std::ssize(m_events)) {}

    std::vector<Allocation> allocations;
    std::size_t missingFrees = 0;

    void matchFrees(ReadProgress& progress, std::size_t& done) {
        std::unordered_map<std::uint64_t, std::size_t> live;
        for (const Step step : m_steps) {
            progress.tick(done++);
            const Event& event = eventAt(step);
            if (event.kind != Event::Kind::Alloc && event.kind != Event::Kind::Free) continue;
            const auto earlier = live.extract(event.address);
            if (earlier) allocations[earlier.mapped()].life.last = step - 1;
            if (event.kind == Event::Kind::Alloc) {
                missingFrees += earlier ? 1 : 0;
                live.emplace(event.address, allocations.size());
                allocations.push_back({&event, {step, m_lastStep}});
            } else if (!earlier) {
                allocations.push_back({&event, {0, step - 1}});
            }
        }
        for (const Event& block : m_source.finalBlocks) {
            if (!live.contains(block.address)) allocations.push_back({&block, {0, m_lastStep}});
        }
    }

    // Also adds the device's segments and blocks to `space`, and compacts it.
    TracedDevice describe(AddressSpace& space) const {
        const std::vector<Reservation> reservations = reservationsOf(m_source, m_events, m_steps, m_lastStep);
        for (const Reservation& reservation : reservations) space.add(reservation.address, reservation.size);
        for (const Allocation& allocation : allocations) space.add(allocation.event->address, allocation.event->size);

        TracedDevice device{.pool = m_source.pool, .addresses = space.compact(), .unseen = unseenBytes()};
        std::vector<Lifetime> lifetimes;
        std::vector<Bytes> sizes;
        for (const auto& [address, size, life, expandable] : reservations) {
            device.segments.push_back({space.offsetOf(address), size, life, expandable});
            lifetimes.push_back(life);
            sizes.push_back(size);
        }
        device.reserved = reservations.empty() ? reportedReserve() : sumOverSteps(lifetimes, sizes);
        for (const Step step : m_steps) {
            const Event& event = eventAt(step);
            if (event.kind != Event::Kind::Failure) continue;
            device.failures.push_back({.step = step, .size = event.size, .stack = event.stack});
            if (event.deviceFree != Event::notGiven) device.failures.back().deviceFree = event.deviceFree;
        }
        return device;
    }

private:
    const Event& eventAt(Step step) const { return m_events[step - 1]; }

    Profile reportedReserve() const {
        Profile reserved;
        for (const Step step : m_steps) {
            if (const Bytes total = eventAt(step).totalReserved; total >= 0) reserved.continueWith(step, total);
        }
        reserved.continueWith(m_lastStep + 1, 0);
        return reserved.peak > 0 ? reserved : Profile();
    }

    // Returns the bytes that the allocator reports after the first event, less the blocks known to be live then.
    Bytes unseenBytes() const {
        if (m_steps.empty()) return 0;
        Bytes unseen = std::max<Bytes>(eventAt(m_steps.front()).totalAllocated, 0);
        for (const Allocation& allocation : allocations) {
            if (allocation.life.contains(m_steps.front())) unseen = std::max<Bytes>(unseen - allocation.event->size, 0);
        }
        return unseen;
    }

    std::span<const Event> m_events;
    const RecordedDevice& m_source;
    std::span<const Step> m_steps;
    Step m_lastStep;
};

// Blocks from one place in the program share their details, and are numbered in the order in which they come.
class TensorFactory {
public:
    explicit TensorFactory(const Trace& trace) : m_sites(trace) {}

    Tensor tensorFor(const Allocation& allocation) {
        const bool older = allocation.life.first == 0;
        const auto [entry, isNew] =
            m_sharedDetails.try_emplace({allocation.event->stack, allocation.event->stream, older});
        auto& [details, counter] = entry->second;
        if (isNew) {
            CallSite site = allocation.event->stack ? m_sites.of(*allocation.event->stack) : CallSite();
            if (site.name.empty()) site.name = older ? "older" : "block";
            if (site.source.empty() && older) site.source = "before the trace";
            details = TensorDetails{.source = std::move(site.source),
                                    .module = std::move(site.module),
                                    .opType = std::move(site.opType),
                                    .stack = allocation.event->stack,
                                    .stream = allocation.event->stream,
                                    .olderThanTrace = older};
            counter = &*m_counts.try_emplace(std::move(site.name)).first;
        }
        auto& [siteName, count] = *counter;
        ++count;
        return {.name = fmt::format("{} #{}", siteName, count),
                .size = allocation.event->size,
                .first = allocation.life.first,
                .last = allocation.life.last,
                .details = details};
    }

private:
    using Counts = std::map<std::string, std::size_t>;
    using Key = std::tuple<std::optional<StackId>, std::optional<std::uint64_t>, bool>;

    CallSites m_sites;
    Counts m_counts;
    std::map<Key, std::pair<Sparse<TensorDetails>, Counts::value_type*>> m_sharedDetails;
};

void addTimes(const Recording& recording, Trace& trace) {
    const std::vector<Event>& events = recording.events;
    if (!recording.isTimed || events.empty()) return;
    trace.times.reserve(events.size() + 1);
    trace.times.push_back(0);
    for (const Event& event : events) trace.times.push_back(std::round((event.time - events.front().time) * 1e3) / 1e3);

    for (const auto& [name, from, to] : recording.annotations) {
        const Lifetime steps{std::ranges::lower_bound(events, from, {}, &Event::time) - events.begin() + 1,
                             std::ranges::upper_bound(events, to, {}, &Event::time) - events.begin()};
        if (steps.length() > 0) trace.annotations.push_back({name, steps});
    }
    std::ranges::stable_sort(trace.annotations, {},
                             [](const Annotation& each) { return std::pair(each.steps.first, -each.steps.last); });
}

std::string describeUnseen(const Trace& trace) {
    std::vector<std::string> parts;
    for (const TracedDevice& device : trace.devices) {
        if (device.unseen > 0) parts.push_back(fmt::format("{} on {}", formatBytes(device.unseen), device.pool));
    }
    return parts.empty() ? "" : listed(parts) + " from before the trace";
}

}  // namespace

ImportedDocument buildTraceDocument(Recording recording, const ReadContext& context, double from) {
    std::vector<std::vector<Step>> stepsByDevice(recording.devices.size());
    for (Step step = 0; const Event& event : recording.events) stepsByDevice[event.device].push_back(++step);

    ImportedDocument import;
    Document& document = import.document;
    Trace trace;
    recording.stacks.moveInto(trace);
    addTimes(recording, trace);

    ReadProgress progress(context, 2 * recording.events.size() + 1, from);
    TensorFactory factory(trace);
    std::size_t done = 0;
    std::size_t missingFrees = 0;
    for (std::size_t index = 0; index < recording.devices.size(); ++index) {
        const RecordedDevice& source = recording.devices[index];
        if (stepsByDevice[index].empty() && source.finalSegments.empty()) continue;
        DeviceHistory device(recording, source, stepsByDevice[index]);
        device.matchFrees(progress, done);
        missingFrees += device.missingFrees;

        AddressSpace space(blockRoundingOf(source.pool));
        trace.devices.push_back(device.describe(space));
        const PoolId pool = addPool(document, source.pool);
        std::ranges::stable_partition(device.allocations,
                                      [](const Allocation& allocation) { return allocation.life.first == 0; });
        for (const Allocation& allocation : device.allocations) {
            done = std::min(done + 2, 2 * recording.events.size());
            progress.tick(done);
            Tensor tensor = factory.tensorFor(allocation);
            tensor.recordedOffset = space.offsetOf(allocation.event->address);
            tensor.pool = pool;
            addTensor(document, std::move(tensor));
        }
    }
    if (missingFrees > 0)
        import.warnings.push_back(
            fmt::format("the trace lacks the free of {}; each is taken to end when its address is used again",
                        counted(missingFrees, "block")));
    document.options.reuse = ReuseLevel::None;
    document.excludes = describeUnseen(trace);
    document.trace = std::move(trace);
    return import;
}

}  // namespace stowage::trace
