#include "core/plan/ccv/flow.h"

#include "core/plan/ccv/interference.h"

namespace stowage::ccv {
namespace {

// A block, or a pair of companions.
struct Candidate {
    ClaimId first{};
    ClaimId last{};
    Bytes size = 0;
    PoolId pool{};
    // Edges before this one do not fit it. Splitting them cannot change that, so only new buffers are worth a look.
    std::size_t firstUntried = 0;
    std::size_t buffersTried = 0;  // How many there were when it last fitted nowhere.

    ClaimId number() const { return std::min(first, last); }
};

class Allocator {
public:
    Allocator(const IdVector<ClaimId, Claim>& claims, const Order& order, Interference interference)
        : m_claims(claims), m_order(order), m_interference(std::move(interference)) {
        m_result.placements.resize(claims.size());
    }

    Result<Allocation> run(const std::stop_token& stop) {
        std::vector<Candidate> waiting = candidates();
        while (!waiting.empty()) {
            if (stop.stop_requested()) return cancelled();
            waiting.erase(waiting.begin() + placeOneOf(waiting));
        }
        std::erase_if(m_result.edges, [](const Edge& edge) { return edge.length == 0; });
        return std::move(m_result);
    }

private:
    std::vector<Candidate> candidates() const {
        IdVector<ClaimId, bool> accompanies(m_claims.size());
        for (const Claim& claim : m_claims) {
            if (claim.companion) accompanies[*claim.companion] = true;
        }
        std::vector<Candidate> all;
        for (const ClaimId id : m_claims.ids()) {
            const ClaimId last = m_claims[id].companion.value_or(id);
            if (!accompanies[id])
                all.push_back({id, last, std::max(m_claims[id].size, m_claims[last].size), m_claims[id].pool});
        }
        std::ranges::sort(all, {}, &Candidate::number);
        return all;
    }

    std::size_t rivalsOf(const Candidate& candidate) const {
        return m_interference.rivalsOf(candidate.first) +
               (candidate.last == candidate.first ? 0 : m_interference.rivalsOf(candidate.last));
    }

    // Returns the position of the one that it placed.
    std::ptrdiff_t placeOneOf(std::vector<Candidate>& waiting) {
        const PoolId pool = waiting.front().pool;
        std::vector<std::pair<std::size_t, std::ptrdiff_t>> largest;  // Their rivals and positions.
        Bytes size = 0;
        for (std::ptrdiff_t position = std::ssize(waiting) - 1; position >= 0; --position) {
            const Candidate& candidate = waiting[position];
            if (candidate.size < size || candidate.pool != pool) continue;
            if (std::exchange(size, candidate.size) < candidate.size) largest.clear();
            largest.emplace_back(rivalsOf(candidate), position);
        }
        std::optional<std::pair<std::size_t, std::ptrdiff_t>> best;
        for (const auto& entry : largest) {
            if (entry > best && fitsSomeEdge(waiting[entry.second])) best = entry;
        }
        if (best) {
            const std::size_t edge = cheapestEdge(waiting[best->second]);
            const auto passedOver = std::ranges::count_if(largest, [&](const auto& entry) { return entry > *best; });
            place(waiting[best->second], edge,
                  {.edge = m_result.edges[edge], .passedOver = static_cast<std::size_t>(passedOver)});
            return best->second;
        }
        const std::ptrdiff_t foremost = std::ranges::max(largest).second;

        m_result.edges.push_back({.at = {.arena = m_result.buffers.append({pool, size})}, .length = size});
        place(waiting[foremost], m_result.edges.size() - 1, {});

        return foremost;
    }

    bool fits(const Candidate& candidate, const Edge& edge) const {
        return edge.length >= candidate.size && m_result.buffers[edge.at.arena].pool == candidate.pool &&
               (!edge.from || m_interference.follows(candidate.first, *edge.from)) &&
               (!edge.to || m_interference.precedes(candidate.last, *edge.to));
    }

    bool fitsSomeEdge(Candidate& candidate) const {
        if (candidate.buffersTried == m_result.buffers.size()) return false;
        for (; candidate.firstUntried < m_result.edges.size(); ++candidate.firstUntried) {
            if (fits(candidate, m_result.edges[candidate.firstUntried])) return true;
        }
        candidate.buffersTried = m_result.buffers.size();
        return false;
    }

    std::size_t cheapestEdge(const Candidate& candidate) const {
        const Claim& first = m_claims[candidate.first];
        const Claim& last = m_claims[candidate.last];
        // An open end counts as long as the whole graph, which keeps it for later.
        const auto wait = [&](const Claim* earlier, const Claim* later) {
            return static_cast<std::uint64_t>(earlier && later ? hop(m_order, earlier->touches, later->touches)
                                                               : m_order.size());
        };
        const auto claimAt = [&](std::optional<ClaimId> id) { return id ? &m_claims[*id] : nullptr; };
        using Rank = std::tuple<std::uint64_t, bool, bool, std::optional<ClaimId>, std::optional<ClaimId>, std::size_t>;
        std::optional<Rank> best;
        for (std::size_t index = candidate.firstUntried; index < m_result.edges.size(); ++index) {
            if (!fits(candidate, m_result.edges[index])) continue;
            const auto& [from, to, at, length] = m_result.edges[index];
            const Rank rank{wait(claimAt(from), &first) + wait(&last, claimAt(to)),
                            to.has_value(),
                            from.has_value(),
                            from,
                            to,
                            index};
            best = std::min(rank, best.value_or(rank));
        }
        return std::get<5>(*best);
    }

    void place(const Candidate& candidate, std::size_t index, Turn turn) {
        const Edge edge = m_result.edges[index];
        m_result.edges[index].at.offset += candidate.size;
        m_result.edges[index].length -= candidate.size;
        const auto connect = [&](std::optional<ClaimId> from, std::optional<ClaimId> to, Bytes low, Bytes high) {
            if (high > low) m_result.edges.push_back({from, to, {edge.at.arena, edge.at.offset + low}, high - low});
        };
        const Bytes early = m_claims[candidate.first].size;
        const Bytes late = m_claims[candidate.last].size;
        connect(edge.from, candidate.first, 0, early);
        connect(candidate.last, edge.to, 0, late);
        turn.claim = candidate.first;
        turn.rivals = rivalsOf(candidate);
        m_result.turns.push_back(turn);
        settle(candidate.first, edge.at);
        if (candidate.last == candidate.first) return;
        connect(candidate.first, candidate.last, 0, std::min(early, late));
        // The bytes that the smaller companion does not need pass it by.
        connect(edge.from, candidate.last, early, late);
        connect(candidate.first, edge.to, late, early);
        settle(candidate.last, edge.at);
    }

    void settle(ClaimId id, Placement at) {
        m_result.placements[id] = at;
        if (m_claims[id].pageLocked) m_result.buffers[at.arena].pageLocked = true;
        m_interference.withdraw(id);
    }

    const IdVector<ClaimId, Claim>& m_claims;
    const Order& m_order;
    Interference m_interference;

    Allocation m_result;
};

}  // namespace

Result<Allocation> allocate(const IdVector<ClaimId, Claim>& claims, const Order& order, const std::stop_token& stop) {
    Interference interference(claims, order, stop);
    if (stop.stop_requested()) return cancelled();
    return Allocator(claims, order, std::move(interference)).run(stop);
}

}  // namespace stowage::ccv
