// Rebuilds the blocks and the usage at any position of a run, from its moments alone.
#include "core/alloc/run.h"

#include <algorithm>

namespace stowage {
namespace {

// Counts the free blocks by their length.
class FreeLengths {
public:
    void add(Units length) {
        ++m_counts[length];
        m_sum += length;
        ++m_blocks;
    }

    void remove(Units length) {
        const auto entry = m_counts.find(length);
        if (--entry->second == 0) m_counts.erase(entry);
        m_sum -= length;
        --m_blocks;
    }

    void follow(const Moment& moment) {
        using enum Moment::Kind;
        if (moment.kind == Split || moment.kind == Take || moment.kind == Shrink) remove(moment.length);
        if (moment.kind == Merge || moment.kind == Release || moment.kind == Grow) add(moment.length);
        if (moment.kind != Split && moment.kind != Merge) return;
        for (const Units part : {moment.part, moment.length - moment.part})
            moment.kind == Split ? add(part) : remove(part);
    }

    void describeIn(SpaceUsage& usage, const ScriptRun& run) const {
        usage.free = m_sum * run.unit() + m_blocks * run.sizeOf(0);
        usage.largestFree = m_counts.empty() ? 0 : run.sizeOf(m_counts.rbegin()->first);
    }

private:
    std::map<Units, std::size_t> m_counts;
    Units m_sum = 0;
    std::int64_t m_blocks = 0;
};

}  // namespace

// Spaced by their own size, checkpoints take no more memory than the moments do.
void ScriptRun::addCheckpoints(const std::stop_token& stop) {
    constexpr std::size_t leastBetweenCheckpoints = 512;
    for (const Outcome& outcome : m_outcomes) {
        const auto& [position, blocks] = *m_checkpoints.rbegin();
        if (outcome.end - position < std::max(leastBetweenCheckpoints, 4 * blocks.size())) continue;
        if (stop.stop_requested()) return;
        m_checkpoints[outcome.end] = advance(blocks, position, outcome.end);
    }
}

void ScriptRun::addUsage(const std::stop_token& stop) {
    FreeLengths lengths;
    for (const HeapBlock& block : m_checkpoints[0]) lengths.add(block.length);
    lengths.describeIn(m_initialUsage, *this);
    Bytes wasted = 0;
    for (std::size_t request = 0; request < m_outcomes.size() && !stop.stop_requested(); ++request) {
        Outcome& outcome = m_outcomes[request];
        for (const Moment& moment : std::span(m_moments).first(outcome.end).subspan(startOf(request))) {
            lengths.follow(moment);
            if (moment.kind == Moment::Kind::Take) wasted += sizeOf(moment.length);
            if (moment.kind == Moment::Kind::Release) wasted -= sizeOf(moment.length);
        }
        if (outcome.address)
            wasted += (outcome.allocation == request ? -1 : 1) * *m_script.requests[outcome.allocation].size;
        outcome.usage.wasted = wasted;
        lengths.describeIn(outcome.usage, *this);
    }
}

HeapState ScriptRun::stateAt(std::size_t position) const {
    const auto& [from, blocks] = *std::prev(m_checkpoints.upper_bound(position));
    return measured(position, advance(blocks, from, position));
}

HeapState ScriptRun::stateAt(std::size_t position, const HeapState& earlier) const {
    return measured(position, advance(earlier.blocks, earlier.position, position));
}

HeapState ScriptRun::measured(std::size_t position, std::vector<HeapBlock> blocks) const {
    HeapState state{position, std::move(blocks), m_initialUsage};
    if (position == 0) return state;
    const std::size_t request = m_moments[position - 1].request;
    if (request > 0) state.usage = m_outcomes[request - 1].usage;
    for (const Moment& moment : std::span(m_moments).first(position).subspan(startOf(request))) {
        if (moment.kind == Moment::Kind::Grow) state.usage.reserved += moment.length * m_unit;
        if (moment.kind == Moment::Kind::Shrink) state.usage.reserved -= moment.length * m_unit;
    }
    // A request counts towards the waste once it has nothing left to take or release.
    const auto rest = std::span(m_moments).first(m_outcomes[request].end).subspan(position);
    const bool finished = std::ranges::none_of(rest, [](const Moment& moment) {
        return moment.kind == Moment::Kind::Take || moment.kind == Moment::Kind::Release;
    });
    if (finished) state.usage.wasted = m_outcomes[request].usage.wasted;
    state.usage.free = state.usage.largestFree = 0;
    for (const HeapBlock& block : state.blocks) {
        if (block.owner) continue;
        state.usage.free += sizeOf(block.length);
        state.usage.largestFree = std::max(state.usage.largestFree, sizeOf(block.length));
    }
    return state;
}

std::vector<HeapBlock> ScriptRun::advance(std::span<const HeapBlock> blocks, std::size_t from, std::size_t to) const {
    // Each event rewrites the blocks at one or two addresses, and the last write to an address counts. A length of 0
    // says that no block starts there any more.
    std::vector<HeapBlock> writes;
    for (const Moment& moment : std::span(m_moments).subspan(from, to - from)) {
        const auto write = [&](Units offset, Units length, std::optional<std::uint32_t> owner = {}) {
            writes.push_back({moment.address + offset, length, owner, moment.segment});
        };
        using enum Moment::Kind;
        if (moment.kind == Split || moment.kind == Merge) {
            write(0, moment.kind == Split ? moment.part : moment.length);
            write(moment.part, moment.kind == Split ? moment.length - moment.part : 0);
        }
        if (moment.kind == Take) write(0, moment.length, moment.request);
        if (moment.kind == Release || moment.kind == Grow) write(0, moment.length);
        if (moment.kind == Shrink) write(0, 0);
    }
    const auto placeOf = [](const HeapBlock& block) { return std::pair(block.segment, block.address); };
    std::ranges::stable_sort(writes, {}, placeOf);
    std::vector<HeapBlock> all;
    all.reserve(blocks.size() + writes.size());
    std::ranges::merge(blocks, writes, std::back_inserter(all), {}, placeOf, placeOf);
    std::vector<HeapBlock> result;
    for (std::size_t i = 0; i < all.size(); ++i) {
        const bool isLast = i + 1 == all.size() || placeOf(all[i + 1]) != placeOf(all[i]);
        if (isLast && all[i].length > 0) result.push_back(all[i]);
    }
    return result;
}

}  // namespace stowage
