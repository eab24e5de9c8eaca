#include "core/order/beam.h"

#include "core/base/rng.h"

#include <ranges>

namespace stowage::order {
namespace {

// A 128-bit Zobrist hash of a set of tasks.
struct SetHash {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    void toggle(SetHash task) { *this = {low ^ task.low, high ^ task.high}; }
    auto operator<=>(const SetHash&) const = default;
};

struct State {
    TaskSet done;
    std::vector<TaskId> ready;
    Bytes live = 0;
    SetHash hash;
    std::size_t count = 0;
    std::size_t trail = 0;  // The position of its last move in the history, counted from 1.
};

// A state that is made only if it gets into the beam.
struct Candidate {
    Bytes live = 0;
    SetHash hash;
    std::shared_ptr<const State> parent;
    TaskId move{};
};

using Rank = std::pair<Bytes, SetHash>;

Rank rankOf(const Candidate& candidate) {
    return {candidate.live, candidate.hash};
}

// The candidates with one number of finished tasks.
struct Level {
    std::vector<Candidate> candidates;
    std::size_t sorted = 0;      // This many at the front are in order already.
    std::optional<Rank> cutoff;  // Once the beam is full, a candidate must rank before this to get in.
};

// A move runs one ready task, and then every task that this makes ready and that leaves no more bytes live. Live bytes
// are submodular in the set of finished tasks, so a move that ends no higher than it began can be brought forward in
// any order that keeps to the limit. If there is such a move, it is therefore the only one tried.
class BeamSearch {
public:
    BeamSearch(const TaskGraph& graph, Bytes limit, std::size_t width, SearchBudget& budget)
        : m_graph(graph), m_limit(limit), m_width(width), m_budget(budget), m_levels(graph.tasks.size() + 1) {
        Rng rng(0);
        for (std::size_t count = 0; count < graph.tasks.size(); ++count) m_hashes.append({rng.next(), rng.next()});
        budget.work -= std::ssize(graph.tasks);
    }

    BeamResult run() {
        expand(std::make_shared<State>(start()));
        for (Level& level : m_levels) {
            prune(level);
            for (const Candidate& candidate : std::exchange(level.candidates, {})) {
                if (m_budget.isSpent()) return {.exhaustive = false};
                const auto state = std::make_shared<State>(*candidate.parent);
                advance(*state, candidate.move);
                m_history.emplace_back(state->trail, candidate.move);
                state->trail = m_history.size();
                if (state->count == m_graph.tasks.size()) return {.order = orderLeadingTo(*state)};
                expand(state);
            }
        }
        return m_result;
    }

private:
    State start() const {
        State state{.done = TaskSet(m_graph.tasks.size()), .live = m_graph.liveAtStart};
        for (const TaskId id : m_graph.tasks.ids()) {
            if (m_graph.tasks[id].predecessors.empty()) state.ready.push_back(id);
        }
        return state;
    }

    // Adds the move's tasks to `done`. It leaves them in m_moved, and the tasks that became ready in m_waiting. Returns
    // the live bytes after the move, or nothing if its first task exceeds the limit.
    std::optional<Bytes> applyMove(TaskSet& done, Bytes live, TaskId move) {
        m_moved.clear();
        m_waiting.assign(1, move);
        for (std::size_t next = 0; next < m_waiting.size(); ++next) {
            const TaskId task = m_waiting[next];
            const LiveChange change = m_graph.changeBy(task, done);
            m_budget.work -= 1 + std::ssize(m_graph.tasks[task].allocations);
            if (task == move && live + change.during > m_limit) {
                m_result.leastRefused = std::min(m_result.leastRefused, live + change.during);
                return std::nullopt;
            }
            if (task != move && (change.remaining > 0 || live + change.during > m_limit)) continue;
            live += change.remaining;
            done.toggle(task);
            m_moved.push_back(task);
            for (const TaskId later : m_graph.tasks[task].successors) {
                const auto isDone = [&](TaskId each) { return done.contains(each); };
                if (std::ranges::all_of(std::views::reverse(m_graph.tasks[later].predecessors), isDone))
                    m_waiting.push_back(later);
            }
            m_budget.work -= std::ssize(m_graph.tasks[task].successors);
        }
        return live;
    }

    void advance(State& state, TaskId move) {
        state.live = *applyMove(state.done, state.live, move);
        state.count += m_moved.size();
        for (const TaskId task : m_moved) state.hash.toggle(m_hashes[task]);
        std::erase(state.ready, move);
        std::ranges::copy_if(m_waiting, std::back_inserter(state.ready),
                             [&](TaskId task) { return !state.done.contains(task); });
        m_budget.work -= 16 + std::ssize(state.ready) / 16 + std::ssize(m_graph.tasks) / 512;
    }

    void expand(const std::shared_ptr<State>& state) {
        m_children.clear();
        for (const TaskId move : state->ready) {
            const auto live = applyMove(state->done, state->live, move);
            if (!live) continue;
            SetHash hash = state->hash;
            for (const TaskId task : m_moved) {
                state->done.toggle(task);
                hash.toggle(m_hashes[task]);
            }
            if (*live <= state->live) m_children.clear();
            m_children.emplace_back(state->count + m_moved.size(), Candidate{*live, hash, nullptr, move});
            if (*live <= state->live) break;
        }
        for (auto& [count, candidate] : m_children) {
            Level& level = m_levels[count];
            if (level.cutoff && rankOf(candidate) >= *level.cutoff) continue;
            candidate.parent = state;
            level.candidates.push_back(std::move(candidate));
            if (level.candidates.size() >= 2 * m_width + 2) prune(level);
        }
        m_budget.work -= 6 * std::ssize(m_children);
    }

    // Of the candidates that lead to the same set, the first is kept.
    void prune(Level& level) {
        std::vector<Candidate>& candidates = level.candidates;
        const auto precedes = [](const Candidate& a, const Candidate& b) { return rankOf(a) < rankOf(b); };
        const auto unsorted = candidates.begin() + static_cast<std::ptrdiff_t>(level.sorted);
        std::stable_sort(unsorted, candidates.end(), precedes);
        std::ranges::inplace_merge(candidates, unsorted, precedes);
        candidates.erase(std::ranges::unique(candidates, {}, &Candidate::hash).begin(), candidates.end());
        if (candidates.size() > m_width) {
            candidates.resize(m_width);
            level.cutoff = rankOf(candidates.back());
            m_result.exhaustive = false;
        }
        level.sorted = candidates.size();
    }

    TaskOrder orderLeadingTo(const State& end) {
        std::vector<TaskId> moves;
        for (std::size_t trail = end.trail; trail > 0; trail = m_history[trail - 1].first)
            moves.push_back(m_history[trail - 1].second);
        TaskOrder order;
        State state = start();
        for (const TaskId move : std::views::reverse(moves)) {
            advance(state, move);
            order.insert(order.end(), m_moved.begin(), m_moved.end());
        }
        return order;
    }

    const TaskGraph& m_graph;
    Bytes m_limit;
    std::size_t m_width;
    SearchBudget& m_budget;
    BeamResult m_result;
    IdVector<TaskId, SetHash> m_hashes;
    std::vector<Level> m_levels;
    std::vector<std::pair<std::size_t, TaskId>> m_history;  // Each move, after the `trail` of the state before it.
    std::vector<TaskId> m_moved;
    std::vector<TaskId> m_waiting;
    std::vector<std::pair<std::size_t, Candidate>> m_children;
};

}  // namespace

BeamResult orderWithin(const TaskGraph& graph, Bytes limit, std::size_t width, SearchBudget& budget) {
    return BeamSearch(graph, limit, width, budget).run();
}

}  // namespace stowage::order
