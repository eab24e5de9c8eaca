#include "core/order/beam.h"

#include <ranges>

namespace stowage::order {
namespace {

// Tells sets of tasks apart.
struct Signature {
    std::uint64_t low = 0;
    std::uint64_t high = 0;

    void toggle(Signature task) { *this = {low ^ task.low, high ^ task.high}; }
    auto operator<=>(const Signature&) const = default;
};

struct State {
    TaskSet done;
    std::vector<TaskId> ready;
    Bytes live = 0;
    Signature signature;
    std::size_t count = 0;
    std::size_t trail = 0;
};

// A state that is made only if it gets into the beam.
struct Candidate {
    Bytes live = 0;
    Signature signature;
    std::shared_ptr<const State> parent;
    TaskId move{};
};

// A move is a ready task, and then all that it makes ready and that add no bytes for good. Live bytes are submodular in
// the set of finished tasks, so a move that ends no higher than it began can be brought forward in any order that
// keeps to the limit. Such a move is therefore the only one tried.
class Beam {
public:
    Beam(const Workload& workload, Bytes limit, std::size_t width, Allowance& allowance)
        : m_workload(workload),
          m_limit(limit),
          m_width(width),
          m_allowance(allowance),
          m_levels(workload.tasks.size() + 1) {
        std::uint64_t seed = 0;
        for (std::size_t count = 0; count < workload.tasks.size(); ++count)
            m_signatures.append({mixed(++seed), mixed(++seed)});
        allowance.work -= std::ssize(workload.tasks);
    }

    Attempt run() {
        expand(std::make_shared<State>(start()));
        for (std::vector<Candidate>& level : m_levels) {
            narrow(level);
            for (const Candidate& candidate : std::exchange(level, {})) {
                if (m_allowance.isSpent()) return {.exhaustive = false};
                const auto state = std::make_shared<State>(*candidate.parent);
                advance(*state, candidate.move);
                m_trails.emplace_back(state->trail, candidate.move);
                state->trail = m_trails.size();
                if (state->count == m_workload.tasks.size()) return {.order = orderLeadingTo(*state)};
                expand(state);
            }
        }
        return m_attempt;
    }

private:
    // SplitMix64's finaliser.
    static std::uint64_t mixed(std::uint64_t seed) {
        seed *= 0x9E37'79B9'7F4A'7C15;
        seed = (seed ^ seed >> 30U) * 0xBF58'476D'1CE4'E5B9;
        seed = (seed ^ seed >> 27U) * 0x94D0'49BB'1331'11EB;
        return seed ^ seed >> 31U;
    }

    State start() const {
        State state{.done = TaskSet(m_workload.tasks.size()), .live = m_workload.liveAtStart};
        for (const TaskId id : m_workload.tasks.ids()) {
            if (m_workload.tasks[id].before.empty()) state.ready.push_back(id);
        }
        return state;
    }

    // Makes the move in `done`, and leaves its tasks in m_moved and the newly ready in m_waiting. Returns the live
    // bytes after it, or nothing if it cannot begin.
    std::optional<Bytes> play(TaskSet& done, Bytes live, TaskId move) {
        m_moved.clear();
        m_waiting.assign(1, move);
        for (std::size_t next = 0; next < m_waiting.size(); ++next) {
            const TaskId task = m_waiting[next];
            const Effect effect = m_workload.effectOf(task, done);
            m_allowance.work -= 1 + std::ssize(m_workload.tasks[task].buffers);
            if (task == move && live + effect.during > m_limit) {
                m_attempt.leastRefused = std::min(m_attempt.leastRefused, live + effect.during);
                return std::nullopt;
            }
            if (task != move && (effect.after > 0 || live + effect.during > m_limit)) continue;
            live += effect.after;
            done.toggle(task);
            m_moved.push_back(task);
            for (const TaskId later : m_workload.tasks[task].after) {
                const auto& before = m_workload.tasks[later].before;
                if (std::ranges::all_of(std::views::reverse(before), [&](TaskId each) { return done.contains(each); }))
                    m_waiting.push_back(later);
            }
            m_allowance.work -= std::ssize(m_workload.tasks[task].after);
        }
        return live;
    }

    void advance(State& state, TaskId move) {
        state.live = *play(state.done, state.live, move);
        state.count += m_moved.size();
        for (const TaskId task : m_moved) state.signature.toggle(m_signatures[task]);
        std::erase(state.ready, move);
        std::ranges::copy_if(m_waiting, std::back_inserter(state.ready),
                             [&](TaskId task) { return !state.done.contains(task); });
        m_allowance.work -= 16 + std::ssize(state.ready) / 16 + std::ssize(m_workload.tasks) / 512;
    }

    void expand(const std::shared_ptr<State>& state) {
        m_children.clear();
        for (const TaskId move : state->ready) {
            const auto live = play(state->done, state->live, move);
            if (!live) continue;
            Signature signature = state->signature;
            for (const TaskId task : m_moved) {
                state->done.toggle(task);
                signature.toggle(m_signatures[task]);
            }
            if (*live <= state->live) m_children.clear();
            m_children.emplace_back(state->count + m_moved.size(), Candidate{*live, signature, state, move});
            if (*live <= state->live) break;
        }
        for (auto& [count, candidate] : m_children) {
            m_levels[count].push_back(std::move(candidate));
            if (m_levels[count].size() >= 4 * m_width + 16) narrow(m_levels[count]);
        }
        m_allowance.work -= 6 * std::ssize(m_children);
    }

    void narrow(std::vector<Candidate>& level) {
        std::ranges::stable_sort(level, {}, [](const Candidate& each) { return std::pair(each.live, each.signature); });
        level.erase(std::ranges::unique(level, {}, &Candidate::signature).begin(), level.end());
        if (level.size() <= m_width) return;
        level.resize(m_width);
        m_attempt.exhaustive = false;
    }

    Order orderLeadingTo(const State& end) {
        std::vector<TaskId> moves;
        for (std::size_t trail = end.trail; trail > 0; trail = m_trails[trail - 1].first)
            moves.push_back(m_trails[trail - 1].second);
        Order order;
        State state = start();
        for (const TaskId move : std::views::reverse(moves)) {
            advance(state, move);
            order.insert(order.end(), m_moved.begin(), m_moved.end());
        }
        return order;
    }

    const Workload& m_workload;
    Bytes m_limit;
    std::size_t m_width;
    Allowance& m_allowance;
    Attempt m_attempt;
    IdVector<TaskId, Signature> m_signatures;
    std::vector<std::vector<Candidate>> m_levels;          // By the number of finished tasks.
    std::vector<std::pair<std::size_t, TaskId>> m_trails;  // Each move, and 1 more than the position of the one before.
    std::vector<TaskId> m_moved;
    std::vector<TaskId> m_waiting;
    std::vector<std::pair<std::size_t, Candidate>> m_children;
};

}  // namespace

Attempt orderWithin(const Workload& workload, Bytes limit, std::size_t width, Allowance& allowance) {
    return Beam(workload, limit, width, allowance).run();
}

}  // namespace stowage::order
