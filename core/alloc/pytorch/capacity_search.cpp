#include "core/alloc/pytorch/capacity_search.h"

namespace stowage {
namespace {

std::size_t restoredCallsOf(const CachingAllocator::Setup& setup) {
    return setup.recorded && !setup.placesOlderBlocksAnew ? setup.recorded->olderBlocks.size() : 0;
}

// A run on a limited device is that of an unlimited one until the limit is first reached. So each trial starts from a
// copy of the unlimited allocator at that call.
class CapacitySearch {
public:
    CapacitySearch(const Workload& workload, CachingAllocator::Setup setup, std::stop_token stop)
        : m_calls(workload.calls), m_setup(std::move(setup)), m_stop(std::move(stop)), m_places(workload.allocations) {}

    CapacityNeeds run(Bytes peakLive, std::size_t mostCalls) {
        const Bytes peak = findRecords();
        scan(std::min(peakLive, peak), peak, mostCalls);
        m_trials[peak] = {maxBytes, true};
        const Bytes low = refineBelow(std::ranges::find_if(m_trials, passes)->first);
        auto aboveFailures = m_trials.end();
        while (aboveFailures != m_trials.begin() && passes(*std::prev(aboveFailures))) --aboveFailures;
        const Bytes high = refineBelow(aboveFailures->first);
        return {peak, {std::min(low, high), high}, m_isSampled};
    }

private:
    // Every capacity from the trial's key up to `end` gives the same run.
    struct Trial {
        Bytes end = 0;
        bool passes = false;
    };
    using Trials = std::map<Bytes, Trial>;

    static bool passes(const Trials::value_type& trial) { return trial.second.passes; }

    Bytes findRecords() {
        CachingAllocator allocator(m_setup);
        Bytes peak = allocator.reserved();
        m_records[peak] = restoredCallsOf(m_setup);
        for (std::size_t index = 0; index < m_calls.size() && !m_stop.stop_requested(); ++index) {
            if (!serve(allocator, m_calls[index], m_places)) break;
            if (allocator.reserved() > peak) m_records[peak = allocator.reserved()] = index;
        }
        return peak;
    }

    void scan(Bytes least, Bytes peak, std::size_t mostCalls) {
        constexpr Bytes fewestTrials = 3;
        for (Bytes capacity = least; capacity < peak && !m_stop.stop_requested();) {
            const std::size_t before = m_spent;
            const Bytes end = tryCapacity(capacity)->second.end;
            const std::size_t trialsLeft = (mostCalls - std::min(m_spent, mostCalls)) / (m_spent - before + 1);
            const Bytes stride =
                std::min((peak - capacity) / static_cast<Bytes>(trialsLeft + 1), (peak - least) / fewestTrials);
            // Nothing is reserved in less than a small segment, so a shorter stride would skip next to nothing.
            const bool skips = capacity + stride > end + CachingRules::smallSegment && end < peak;
            m_isSampled = m_isSampled || skips;
            capacity = skips ? capacity + stride : end;
        }
    }

    // Bisects between a capacity that passes and the failure below it, down to 0.2%.
    Bytes refineBelow(Bytes passing) {
        while (m_trials.begin()->first < passing && !m_stop.stop_requested()) {
            const Bytes failing = std::prev(m_trials.find(passing))->second.end;
            if (passing - failing <= passing / 500) break;
            if (const auto trial = tryCapacity(failing + (passing - failing) / 2); passes(*trial))
                passing = trial->first;
        }
        return passing;
    }

    Trials::iterator tryCapacity(Bytes capacity) {
        const std::size_t fork = m_records.upper_bound(capacity)->second;
        if (!m_unlimited || fork < m_unlimitedCalls) {
            m_unlimited.emplace(m_setup);
            m_unlimitedCalls = 0;
        }
        // A trial overwrites only the places of allocations that the unlimited allocator has yet to make.
        for (; m_unlimitedCalls < fork; ++m_unlimitedCalls) serve(*m_unlimited, m_calls[m_unlimitedCalls], m_places);

        CachingAllocator allocator = *m_unlimited;
        bool served = allocator.limitTo(capacity);
        for (std::size_t index = fork; served && index < m_calls.size(); ++index, ++m_spent)
            served = serve(allocator, m_calls[index], m_places) && !m_stop.stop_requested();
        const Bytes begin = served ? allocator.mostGranted() : capacity;
        return m_trials.insert_or_assign(begin, Trial{allocator.leastDenied(), served}).first;
    }

    std::span<const Call> m_calls;
    CachingAllocator::Setup m_setup;
    std::stop_token m_stop;
    std::vector<Place> m_places;
    std::map<Bytes, std::size_t> m_records;  // Each new peak of the unlimited run, with the call that reaches it.
    std::optional<CachingAllocator> m_unlimited;
    std::size_t m_unlimitedCalls = 0;
    Trials m_trials;
    std::size_t m_spent = 0;
    bool m_isSampled = false;
};

}  // namespace

CapacityNeeds findCapacityNeeds(const Workload& workload, CachingAllocator::Setup setup, std::size_t mostCalls,
                                const std::stop_token& stop) {
    setup.capacity.reset();
    return CapacitySearch(workload, std::move(setup), stop).run(workload.peak, mostCalls);
}

bool getsThrough(const Workload& workload, const CachingAllocator::Setup& setup) {
    CachingAllocator allocator(setup);
    std::vector<Place> places(workload.allocations);
    const auto served = [&](const Call& call) { return serve(allocator, call, places); };
    const std::span calls(workload.calls);
    return std::ranges::all_of(calls.first(restoredCallsOf(setup)), served) && allocator.limitTo(*setup.capacity) &&
           std::ranges::all_of(calls.subspan(restoredCallsOf(setup)), served);
}

}  // namespace stowage
