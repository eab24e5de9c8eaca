#include "core/alloc/buddy/run.h"

#include <algorithm>

namespace stowage {

BuddyRun::BuddyRun(Script toRun, const std::stop_token& stop) : ScriptRun(std::move(toRun)) {
    constexpr std::size_t leastBetweenCheckpoints = 512;
    const BuddyConfig& shape = config();
    BuddySpace space(shape);
    play(space, stop);
    m_checkpoints[0] = {{.length = shape.units()}};
    for (std::size_t request = 0; request < outcomes().size(); ++request) {
        const auto& [address, allocation, end] = outcomes()[request];
        Rounding rounding = m_rounding.back();
        if (address) {
            const Bytes size = *script().requests[allocation].size;
            const int sign = allocation == request ? 1 : -1;
            rounding.wasted += sign * (shape.bytes(shape.unitsFor(size)) - size);
            rounding.saved += sign * shape.bytes(shape.segmentFor(size) - shape.unitsFor(size));
        }
        m_rounding.push_back(rounding);
        // Spaced by their own size, checkpoints take no more memory than the moments do.
        const auto& [position, segments] = *m_checkpoints.rbegin();
        if (end - position >= std::max(leastBetweenCheckpoints, segments.size()) && !stop.stop_requested())
            m_checkpoints[end] = advance(segments, position, end);
    }
}

SpaceUsage BuddyRun::usageAt(std::size_t position) const {
    const BuddyState state(*this, position);
    return {config().bytes(state.free), config().bytes(state.largestFree), state.rounding.wasted};
}

std::vector<BuddySegment> BuddyRun::segmentsAt(std::size_t position) const {
    const auto& [from, segments] = *std::prev(m_checkpoints.upper_bound(position));
    return advance(segments, from, position);
}

std::vector<BuddySegment> BuddyRun::advance(std::span<const BuddySegment> segments, std::size_t from,
                                            std::size_t to) const {
    // Each event rewrites the segments at one or two addresses, and the last write to an address counts. A length of 0
    // says that no segment starts there any more.
    std::vector<BuddySegment> writes;
    for (const auto& [kind, request, address, length] : std::span(moments()).subspan(from, to - from)) {
        if (kind == Moment::Kind::Split)
            writes.insert(writes.end(), {{address, length / 2}, {address + length / 2, length / 2}});
        if (kind == Moment::Kind::Merge) writes.insert(writes.end(), {{address, length}, {address + length / 2, 0}});
        if (kind == Moment::Kind::Take) writes.push_back({address, length, request});
        if (kind == Moment::Kind::Release) writes.push_back({address, length});
    }
    std::ranges::stable_sort(writes, {}, &BuddySegment::address);
    std::vector<BuddySegment> all;
    all.reserve(segments.size() + writes.size());
    std::ranges::merge(segments, writes, std::back_inserter(all), {}, &BuddySegment::address, &BuddySegment::address);
    std::vector<BuddySegment> result;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const bool isLast = i + 1 == all.size() || all[i + 1].address != all[i].address;
        if (isLast && all[i].length > 0) result.push_back(all[i]);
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
    const bool finished = std::ranges::none_of(rest, [](const Moment& moment) {
        return moment.kind == Moment::Kind::Take || moment.kind == Moment::Kind::Release;
    });
    rounding = run.roundingBefore(finished ? request + 1 : request);
}

const BuddySegment& BuddyState::segmentAt(Units address) const {
    return *std::prev(std::ranges::upper_bound(segments, address, {}, &BuddySegment::address));
}

Units BuddyState::takenBelow(Units address) const {
    const BuddySegment& segment = segmentAt(address);
    return takenBefore[&segment - segments.data()] + (segment.owner ? address - segment.address : 0);
}

}  // namespace stowage
