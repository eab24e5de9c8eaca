#include "core/alloc/buddy/run.h"

#include "core/base/text.h"

#include <algorithm>
#include <unordered_map>

namespace stowage {

using MomentKind = BuddyRun::Moment::Kind;

class BuddyRun::Player {
public:
    explicit Player(BuddyRun& run) : m_run(run), m_config(run.config()), m_space(m_config) {}

    void play(std::uint32_t index) {
        const BuddyRequest& request = m_run.m_script.requests[index];
        m_index = m_outcome.allocation = index;
        m_outcome.address.reset();
        m_events.clear();
        if (const Status done = request.size ? allocate(request) : release(request); !done) {
            m_run.m_mistakes[index] = done.error().message;
            add(MomentKind::Mistake);
        }
        m_outcome.end = m_run.m_moments.size();
        m_run.m_outcomes.push_back(m_outcome);
    }

private:
    enum class Fate : std::uint8_t { InUse, Freed, Refused };

    struct Allocation {
        Fate fate{};
        std::uint32_t request = 0;
    };

    void add(MomentKind kind, Units address = 0, Units length = 0) {
        m_run.m_moments.push_back({address, length, m_index, kind});
    }

    void record(Bytes size, int sign) {
        for (const BuddyEvent& event : m_events) add(static_cast<MomentKind>(event.kind), event.address, event.length);
        m_outcome.wasted += sign * (m_config.bytes(m_config.unitsFor(size)) - size);
        m_outcome.saved += sign * m_config.bytes(m_config.segmentFor(size) - m_config.unitsFor(size));
    }

    Status allocate(const BuddyRequest& request) {
        if (*request.size == 0) return fail("a request must be for at least 1 byte");
        const auto known = m_allocations.find(request.name);
        if (known != m_allocations.end() && known->second.fate == Fate::InUse)
            return fail("{} is still in use", inQuotes(request.name));
        m_outcome.address = m_space.allocate(m_config.unitsFor(*request.size), m_events);
        m_allocations[request.name] = {m_outcome.address ? Fate::InUse : Fate::Refused, m_index};
        if (m_outcome.address) {
            record(*request.size, 1);
        } else {
            add(MomentKind::Full);
        }
        return {};
    }

    Status release(const BuddyRequest& request) {
        const auto known = m_allocations.find(request.name);
        if (known == m_allocations.end()) return fail("nothing named {} has been allocated", inQuotes(request.name));
        auto& [fate, allocation] = known->second;
        if (fate == Fate::Freed) return fail("{} has been freed already", inQuotes(request.name));
        if (fate == Fate::Refused)
            return fail("{} was never allocated, since the space was full", inQuotes(request.name));
        fate = Fate::Freed;
        const Bytes size = *m_run.m_script.requests[allocation].size;
        m_outcome.allocation = allocation;
        m_outcome.address = m_run.m_outcomes[allocation].address;
        m_space.release(*m_outcome.address, m_config.unitsFor(size), m_events);
        record(size, -1);
        if (m_events.back().length < m_config.units())
            add(MomentKind::NoMerge, m_events.back().address, m_events.back().length);
        return {};
    }

    BuddyRun& m_run;
    BuddyConfig m_config;
    BuddySpace m_space;
    std::unordered_map<std::string_view, Allocation> m_allocations;
    std::vector<BuddyEvent> m_events;
    Outcome m_outcome;
    std::uint32_t m_index = 0;
};

BuddyRun::BuddyRun(BuddyScript script, const std::stop_token& stop) : m_script(std::move(script)) {
    constexpr std::size_t leastBetweenCheckpoints = 512;
    m_checkpoints[0] = {{.length = config().units()}};
    Player player(*this);
    for (std::uint32_t index = 0; index < m_script.requests.size() && !stop.stop_requested(); ++index) {
        player.play(index);
        // Spaced by their own size, checkpoints take no more memory than the moments do.
        const auto& [position, segments] = *m_checkpoints.rbegin();
        if (m_moments.size() - position >= std::max(leastBetweenCheckpoints, segments.size()))
            m_checkpoints[m_moments.size()] = advance(segments, position, m_moments.size());
    }
}

std::vector<BuddySegment> BuddyRun::segmentsAt(std::size_t position) const {
    const auto& [from, segments] = *std::prev(m_checkpoints.upper_bound(position));
    return advance(segments, from, position);
}

std::vector<BuddySegment> BuddyRun::advance(std::span<const BuddySegment> segments, std::size_t from,
                                            std::size_t to) const {
    // Each event rewrites the segments at one or two addresses, and the last word on an address stands. A length of 0
    // says that no segment starts there any more.
    std::vector<BuddySegment> words;
    for (const auto& [address, length, request, kind] : std::span(m_moments).subspan(from, to - from)) {
        if (kind == MomentKind::Split)
            words.insert(words.end(), {{address, length / 2}, {address + length / 2, length / 2}});
        if (kind == MomentKind::Merge) words.insert(words.end(), {{address, length}, {address + length / 2, 0}});
        if (kind == MomentKind::Take) words.push_back({address, length, request});
        if (kind == MomentKind::Release) words.push_back({address, length});
    }
    std::ranges::stable_sort(words, {}, &BuddySegment::address);
    std::vector<BuddySegment> all;
    all.reserve(segments.size() + words.size());
    std::ranges::merge(segments, words, std::back_inserter(all), {}, &BuddySegment::address, &BuddySegment::address);
    std::vector<BuddySegment> result;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const bool stands = i + 1 == all.size() || all[i + 1].address != all[i].address;
        if (stands && all[i].length > 0) result.push_back(all[i]);
    }
    return result;
}

BuddyState::BuddyState(const BuddyRun& run, std::size_t at, std::vector<BuddySegment> tiling)
    : position(at), segments(std::move(tiling)) {
    takenBefore.reserve(segments.size());
    for (const BuddySegment& segment : segments) {
        takenBefore.push_back(segment.address - free);
        if (segment.owner) continue;
        free += segment.length;
        largestFree = std::max(largestFree, segment.length);
    }
    percentFree = static_cast<int>(100 * free / run.config().units());
    if (position == 0) return;
    // A request has had its effect once it has nothing left to take or release.
    const std::size_t request = run.moments()[position - 1].request;
    const auto rest = std::span(run.moments()).first(run.outcomes()[request].end).subspan(position);
    const bool finished = std::ranges::none_of(rest, [](const BuddyRun::Moment& moment) {
        return moment.kind == MomentKind::Take || moment.kind == MomentKind::Release;
    });
    if (!finished && request == 0) return;
    const BuddyRun::Outcome& outcome = run.outcomes()[finished ? request : request - 1];
    wasted = outcome.wasted;
    saved = outcome.saved;
}

const BuddySegment& BuddyState::segmentAt(Units address) const {
    return *std::prev(std::ranges::upper_bound(segments, address, {}, &BuddySegment::address));
}

Units BuddyState::takenBelow(Units address) const {
    const BuddySegment& segment = segmentAt(address);
    return takenBefore[&segment - segments.data()] + (segment.owner ? address - segment.address : 0);
}

}  // namespace stowage
