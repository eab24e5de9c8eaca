#include "core/plan/ccv/allocator.h"

#include <bit>

namespace stowage::ccv {
namespace {

// The interference graph, with one bit for each pair of blocks. Two blocks of one pool interfere if some schedule has
// both live at once. Otherwise one precedes the other in every schedule.
class Interference {
public:
    // The graph is left incomplete if a stop is requested.
    Interference(const IdVector<RequestId, Request>& requests, const PartialOrder& order, const std::stop_token& stop)
        : m_rows(requests.size(), std::vector<std::uint64_t>(requests.size() / wordBits + 1)),
          m_degrees(requests.size()) {
        IdVector<RequestId, PoolId> pools;
        for (const Request& request : requests) {
            m_spans.append({std::ranges::min(request.life.heads), std::ranges::max(request.life.tails)});
            pools.append(request.pool);
        }
        for (const RequestId later : requests.ids()) {
            if (stop.stop_requested()) return;
            for (const RequestId earlier : requests.ids()) {
                const bool isFirst =
                    std::pair(m_spans[earlier].first, earlier) < std::pair(m_spans[later].first, later);
                if (!isFirst || pools[earlier] != pools[later]) continue;
                const bool apart =
                    m_spans[earlier].last < m_spans[later].first &&
                    (order.isChain() || distanceBetween(order, requests[earlier].life, requests[later].life) > 0);
                if (apart) continue;
                add(later, earlier);
                add(earlier, later);
            }
        }
    }

    // Both blocks must be of one pool. These read only the row of `block`, so many queries about it are quick.
    bool precedes(RequestId block, RequestId other) const {
        return m_spans[block].last < m_spans[other].first && !interferes(block, other);
    }
    bool follows(RequestId block, RequestId other) const {
        return m_spans[other].last < m_spans[block].first && !interferes(block, other);
    }

    // How many unplaced blocks this block interferes with.
    std::size_t degreeOf(RequestId block) const { return m_degrees[block]; }

    void markPlaced(RequestId block) {
        for (std::size_t index = 0; index < m_rows[block].size(); ++index) {
            for (std::uint64_t word = m_rows[block][index]; word != 0; word &= word - 1)
                --m_degrees[static_cast<RequestId>(index * wordBits + std::countr_zero(word))];
        }
    }

private:
    static constexpr std::size_t wordBits = 64;

    bool interferes(RequestId block, RequestId other) const {
        return (m_rows[block][indexOf(other) / wordBits] >> indexOf(other) % wordBits & 1U) != 0;
    }
    void add(RequestId block, RequestId other) {
        m_rows[block][indexOf(other) / wordBits] |= std::uint64_t{1} << indexOf(other) % wordBits;
        ++m_degrees[block];
    }

    IdVector<RequestId, Lifetime> m_spans;  // Each block's lifetime in the listed order, which is one schedule.
    IdVector<RequestId, std::vector<std::uint64_t>> m_rows;
    IdVector<RequestId, std::size_t> m_degrees;
};

// What is placed in one turn: a block, or a pair of companions.
struct Candidate {
    RequestId first{};
    RequestId last{};
    Bytes size = 0;
    PoolId pool{};
    // Edges before this one do not fit it. Splitting them cannot change that, so only new buffers are worth a look.
    std::size_t firstUntried = 0;
    std::size_t buffersTried = 0;  // How many buffers there were when it last fitted nowhere.

    RequestId number() const { return std::min(first, last); }
};

class Allocator {
public:
    Allocator(const IdVector<RequestId, Request>& requests, const PartialOrder& order, Interference interference)
        : m_requests(requests), m_order(order), m_interference(std::move(interference)) {
        m_result.placements.resize(requests.size());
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
        IdVector<RequestId, bool> isCompanion(m_requests.size());
        for (const Request& request : m_requests) {
            if (request.companion) isCompanion[*request.companion] = true;
        }
        std::vector<Candidate> all;
        for (const RequestId id : m_requests.ids()) {
            const RequestId last = m_requests[id].companion.value_or(id);
            if (!isCompanion[id])
                all.push_back({id, last, std::max(m_requests[id].size, m_requests[last].size), m_requests[id].pool});
        }
        std::ranges::sort(all, {}, &Candidate::number);
        return all;
    }

    std::size_t degreeOf(const Candidate& candidate) const {
        return m_interference.degreeOf(candidate.first) +
               (candidate.last == candidate.first ? 0 : m_interference.degreeOf(candidate.last));
    }

    // Of the largest candidates in the first one's pool, this places the one with the highest degree that fits an edge.
    // If none fits, it opens a buffer. Returns the placed candidate's position in `waiting`.
    std::ptrdiff_t placeOneOf(std::vector<Candidate>& waiting) {
        const PoolId pool = waiting.front().pool;
        std::vector<std::pair<std::size_t, std::ptrdiff_t>> largest;  // Each one's degree and position.
        Bytes size = 0;
        for (std::ptrdiff_t position = std::ssize(waiting) - 1; position >= 0; --position) {
            const Candidate& candidate = waiting[position];
            if (candidate.size < size || candidate.pool != pool) continue;
            if (candidate.size > size) largest.clear();
            size = candidate.size;
            largest.emplace_back(degreeOf(candidate), position);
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
        const std::ptrdiff_t position = std::ranges::max(largest).second;
        const ArenaId buffer = m_result.buffers.append({pool, size});
        m_result.edges.push_back({.at = {.arena = buffer}, .length = size});
        place(waiting[position], m_result.edges.size() - 1, {});
        return position;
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
        // An open end counts as long as the whole graph, which keeps it for later.
        const auto idleTime = [&](std::optional<RequestId> earlier, std::optional<RequestId> later) -> std::uint64_t {
            return earlier && later ? distanceBetween(m_order, m_requests[*earlier].life, m_requests[*later].life)
                                    : m_order.size();
        };
        using Rank =
            std::tuple<std::uint64_t, bool, bool, std::optional<RequestId>, std::optional<RequestId>, std::size_t>;
        std::optional<Rank> best;
        for (std::size_t index = candidate.firstUntried; index < m_result.edges.size(); ++index) {
            if (!fits(candidate, m_result.edges[index])) continue;
            const auto& [from, to, at, length] = m_result.edges[index];
            const std::uint64_t idle = idleTime(from, candidate.first) + idleTime(candidate.last, to);
            const Rank rank{idle, to.has_value(), from.has_value(), from, to, index};
            best = std::min(rank, best.value_or(rank));
        }
        return std::get<5>(*best);
    }

    void place(const Candidate& candidate, std::size_t index, Turn turn) {
        const Edge edge = m_result.edges[index];
        m_result.edges[index].at.offset += candidate.size;
        m_result.edges[index].length -= candidate.size;
        const auto connect = [&](std::optional<RequestId> from, std::optional<RequestId> to, Bytes low, Bytes high) {
            if (high > low) m_result.edges.push_back({from, to, {edge.at.arena, edge.at.offset + low}, high - low});
        };
        const Bytes early = m_requests[candidate.first].size;
        const Bytes late = m_requests[candidate.last].size;
        connect(edge.from, candidate.first, 0, early);
        connect(candidate.last, edge.to, 0, late);
        turn.request = candidate.first;
        turn.degree = degreeOf(candidate);
        m_result.turns.push_back(turn);
        assign(candidate.first, edge.at);
        if (candidate.last == candidate.first) return;
        connect(candidate.first, candidate.last, 0, std::min(early, late));
        // The bytes that the smaller companion does not need pass it by.
        connect(edge.from, candidate.last, early, late);
        connect(candidate.first, edge.to, late, early);
        assign(candidate.last, edge.at);
    }

    void assign(RequestId id, Placement at) {
        m_result.placements[id] = at;
        if (m_requests[id].pageLocked) m_result.buffers[at.arena].pageLocked = true;
        m_interference.markPlaced(id);
    }

    const IdVector<RequestId, Request>& m_requests;
    const PartialOrder& m_order;
    Interference m_interference;
    Allocation m_result;
};

}  // namespace

Result<Allocation> allocate(const IdVector<RequestId, Request>& requests, const PartialOrder& order,
                            const std::stop_token& stop) {
    Interference interference(requests, order, stop);
    if (stop.stop_requested()) return cancelled();
    return Allocator(requests, order, std::move(interference)).run(stop);
}

}  // namespace stowage::ccv
