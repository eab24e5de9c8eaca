#include "core/io/trace/address_space.h"
#include "core/io/trace/allocations.h"
#include "core/torch/call_site.h"
#include "core/torch/categories.h"

#include <fmt/compile.h>

#include <cmath>

namespace stowage::trace {
namespace {

// The events of one device.
class DeviceHistory {
public:
    DeviceHistory(const Recording& recording, std::span<const Step> steps)
        : m_events(recording.events), m_steps(steps) {}

    // Gives the blocks their offsets, and describes all else.
    TracedDevice describe(const std::string& pool, std::span<const Reservation> reservations,
                          std::span<Allocation> allocations) const {
        AddressSpace space(blockRoundingOf(pool));
        for (const Reservation& reservation : reservations) space.add(reservation.address, reservation.size);
        for (const Allocation& allocation : allocations) space.add(allocation.event->address, allocation.event->size);
        TracedDevice device{.pool = pool, .addresses = space.compact(), .failures = failures()};
        for (Allocation& allocation : allocations) allocation.offset = space.offsetOf(allocation.event->address);

        std::vector<Lifetime> lifetimes;
        std::vector<Bytes> sizes;
        for (const auto& [address, size, life, expandable, owner, stack] : reservations) {
            device.segments.push_back({space.offsetOf(address), size, life, expandable, owner, stack});
            lifetimes.push_back(life);
            sizes.push_back(size);
        }
        device.reserved = reservations.empty() ? reportedReserve() : sumOverSteps(lifetimes, sizes);
        return device;
    }

    // Returns the most that the allocator reports as allocated, less the most that the known blocks take.
    Bytes unseenBytes(std::span<const Allocation> allocations) const {
        Bytes reported = 0;
        for (const Step step : m_steps) reported = std::max(reported, eventAt(step).totalAllocated);
        if (reported == 0 || allocations.empty()) return reported;

        std::vector<Lifetime> lifetimes;
        std::vector<Bytes> sizes;
        Bytes total = 0;
        for (const Allocation& allocation : allocations) {
            lifetimes.push_back(allocation.life);
            sizes.push_back(allocation.event->size);
            total += allocation.event->size;
            if (total >= maxBytes) reject("the sizes add up to the limit of 2^62 bytes");
        }
        const Profile live = sumOverSteps(lifetimes, sizes);
        Bytes known = 0;
        for (const Step step : m_steps) known = std::max(known, live.at(step));
        return std::max<Bytes>(reported - known, 0);
    }

private:
    const Event& eventAt(Step step) const { return m_events[step - 1]; }

    std::vector<OutOfMemory> failures() const {
        std::vector<OutOfMemory> list;
        for (const Step step : m_steps) {
            const Event& event = eventAt(step);
            if (event.kind != Event::Kind::Failure) continue;
            list.push_back({.step = step, .size = event.size, .stack = event.stack, .owner = event.ownerOrUnknown()});
            if (event.deviceFree != Event::notGiven) list.back().deviceFree = event.deviceFree;
            if (event.labels) list.back().labels = *event.labels;
        }
        return list;
    }

    Profile reportedReserve() const {
        Profile reserved;
        for (const Step step : m_steps) {
            if (const Bytes total = eventAt(step).totalReserved; total >= 0) reserved.continueWith(step, total);
        }
        reserved.continueWith(std::ssize(m_events) + 1, 0);
        return reserved.peak > 0 ? reserved : Profile();
    }

    std::span<const Event> m_events;
    std::span<const Step> m_steps;
};

// Blocks from one place in the program are numbered in the order in which they come. Like blocks share their details.
class TensorFactory {
public:
    explicit TensorFactory(const Trace& trace) : m_callSites(trace), m_sites(trace.stacks.size() + 1) {}

    Tensor tensorFor(const Allocation& block, PoolId pool) {
        const bool older = block.life.first == 0;
        Site& site = siteOf(block.stack, older);
        const std::optional<std::uint64_t> stream = block.event->ownerOrUnknown().stream;
        const auto [entry, isNew] =
            site.details.try_emplace({block.freeStack, stream, block.freeMissing, block.labels});
        if (isNew) {
            entry->second = TensorDetails{.source = site.call.source,
                                          .module = site.call.module,
                                          .opType = site.call.opType,
                                          .stack = block.stack,
                                          .freeStack = block.freeStack,
                                          .stream = stream,
                                          .labels = block.labels,
                                          .freeMissing = block.freeMissing,
                                          .olderThanTrace = older};
        }
        ++*site.count;
        return {.name = fmt::format(FMT_COMPILE("{} #{}"), site.call.name, *site.count),
                .size = block.event->size,
                .first = block.life.first,
                .last = block.life.last,
                .freeRequested = block.freeRequested,
                .recordedOffset = block.offset,
                .pool = pool,
                .details = entry->second};
    }

private:
    using DetailsKey = std::tuple<std::optional<StackId>, std::optional<std::uint64_t>, bool, Labels>;

    struct Site {
        CallSite call;
        std::size_t* count = nullptr;  // Sites with one name share a count.
        std::map<DetailsKey, Sparse<TensorDetails>> details;
    };

    Site& siteOf(std::optional<StackId> stack, bool older) {
        std::unique_ptr<Site>& known = m_sites[stack ? indexOf(*stack) + 1 : 0][older ? 1 : 0];
        if (known) return *known;
        known = std::make_unique<Site>();
        Site& site = *known;
        if (stack) site.call = m_callSites.of(*stack);
        if (site.call.name.empty()) site.call.name = older ? "older" : "block";
        if (site.call.source.empty() && older) site.call.source = "before the trace";
        site.count = &m_counts[site.call.name];
        return site;
    }

    CallSites m_callSites;
    std::map<std::string, std::size_t> m_counts;
    // Each stack has a site for newer and for older blocks. Those of the blocks without a stack come first.
    std::vector<std::array<std::unique_ptr<Site>, 2>> m_sites;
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
        // An optimizer that works in place has no events, yet its step still ends an iteration.
        if (steps.length() == 0 && steps.last > 0 && name.starts_with("Optimizer.step"))
            trace.annotations.push_back({name, {steps.last, steps.last}});
    }
    std::ranges::stable_sort(trace.annotations, {},
                             [](const Annotation& each) { return std::pair(each.steps.first, -each.steps.last); });
}

std::string describeExcluded(const Trace& trace, Bytes hostMemory) {
    std::vector<std::string> unseen;
    for (const TracedDevice& device : trace.devices) {
        if (device.unseen > 0) unseen.push_back(fmt::format("{} on {}", formatBytes(device.unseen), device.pool));
    }
    std::vector<std::string> parts;
    if (!unseen.empty()) parts.push_back(listed(unseen) + " from before the trace");
    if (hostMemory > 0) parts.push_back(formatBytes(hostMemory) + " of pinned host memory");
    return listed(parts);
}

void warnOfMissingEvents(const std::string& pool, const MissingEvents& missing, std::string_view segmentAction,
                         std::vector<std::string>& warnings) {
    const auto warn = [&](std::size_t count, std::string_view event, std::string_view consequence) {
        if (count == 0) return;
        warnings.push_back(
            fmt::format("{}: the trace lacks the {} of {}; {}", pool, event, counted(count, "block"), consequence));
    };
    warn(missing.allocs, "allocation",
         "each is taken to begin when its bytes were last freed, so the peak may be too high");
    warn(missing.frees, "free", "each is taken to end when its bytes are used again, so the peak may be too high");
    warn(missing.completions, "'free_completed'", "each is taken to end at its 'free_requested'");
    if (segmentAction.empty()) return;
    warnings.push_back(
        fmt::format("{}: the trace lacks '{}' events, as skip_actions can cause, so the reserved memory is unknown",
                    pool, segmentAction));
}

}  // namespace

ImportedDocument buildTraceDocument(Recording recording, const ReadContext& context, double from) {
    std::vector<std::vector<Step>> stepsByDevice(recording.devices.size());
    for (Step step = 0; const Event& event : recording.events) stepsByDevice[event.device].push_back(++step);

    ImportedDocument import{.warnings = std::move(recording.warnings)};
    Document& document = import.document;
    Trace trace{.allocatorSettings = std::move(recording.allocatorSettings)};
    recording.stacks.moveInto(trace);
    addTimes(recording, trace);

    const std::size_t work = 2 * recording.events.size();
    ReadProgress progress(context, work + 1, from);
    std::size_t done = 0;
    const auto tick = [&] { progress.tick(std::min(++done, work)); };
    TensorFactory factory(trace);
    for (std::size_t index = 0; index < recording.devices.size(); ++index) {
        const RecordedDevice& source = recording.devices[index];
        const std::span<const Step> steps = stepsByDevice[index];
        if (steps.empty() && source.finalSegments.empty()) continue;

        MissingEvents missing;
        std::vector<Allocation> allocations = matchAllocations(source, recording.events, steps, missing, tick);
        const Reservations reservations = reservationsOf(source, recording.events, steps, std::ssize(recording.events));
        warnOfMissingEvents(source.pool, missing, reservations.missingAction, import.warnings);

        const DeviceHistory history(recording, steps);
        TracedDevice device = history.describe(source.pool, reservations.list, allocations);
        if (missing.allocs + missing.frees > 0) shortenOverlappingBlocks(allocations);
        device.unseen = history.unseenBytes(allocations);
        trace.devices.push_back(std::move(device));

        const PoolId pool = addPool(document, source.pool);
        for (const bool older : {true, false}) {
            for (const Allocation& allocation : allocations) {
                if ((allocation.life.first == 0) != older) continue;
                tick();
                addTensor(document, factory.tensorFor(allocation, pool));
            }
        }
    }
    document.options.reuse = ReuseLevel::None;
    document.excludes = describeExcluded(trace, recording.hostMemory);
    document.trace = std::move(trace);
    categorise(document);
    return import;
}

}  // namespace stowage::trace
