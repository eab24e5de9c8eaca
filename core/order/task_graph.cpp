#include "core/order/task_graph.h"

#include <numeric>
#include <ranges>

namespace stowage::order {

LiveChange TaskGraph::changeBy(TaskId id, const TaskSet& done) const {
    const auto isDone = [&](TaskId user) { return done.contains(user); };
    const auto begins = [&](const Allocation& allocation) {
        return !allocation.fromStart && std::ranges::none_of(allocation.users, isDone);
    };
    const auto ends = [&](const Allocation& allocation) {
        const auto isFinished = [&](TaskId user) { return user == id || isDone(user); };
        return !allocation.toEnd && std::ranges::all_of(std::views::reverse(allocation.users), isFinished);
    };
    const Task& task = tasks[id];
    LiveChange change{.during = task.innerPeak};
    for (const AllocationId each : task.allocations) {
        const Allocation& allocation = allocations[each];
        if (begins(allocation)) {
            change.during += allocation.size;
            change.remaining += allocation.size;
        }
        if (ends(allocation)) change.remaining -= allocation.size;
    }
    for (const auto& [result, inputs] : task.overwrites) {
        const auto isFreed = [&](AllocationId input) { return ends(allocations[input]); };
        if (begins(allocations[result]) && std::ranges::any_of(inputs, isFreed))
            change.during -= allocations[result].size;
    }
    return change;
}

Bytes TaskGraph::peakOf(const TaskOrder& order) const {
    TaskSet done(tasks.size());
    Bytes live = liveAtStart;
    Bytes peak = 0;
    for (const TaskId task : order) {
        const LiveChange change = changeBy(task, done);
        peak = std::max(peak, live + change.during);
        live += change.remaining;
        done.toggle(task);
    }
    return peak;
}

Bytes TaskGraph::lowerBound() const {
    // Bytes that are live at the start and are never freed are live throughout.
    Bytes constant = liveAtStart;
    Bytes atEnd = 0;
    for (const Allocation& allocation : allocations) {
        if (allocation.fromStart && !allocation.toEnd) constant -= allocation.size;
        if (!allocation.fromStart && allocation.toEnd) atEnd += allocation.size;
    }
    Bytes most = atEnd;
    for (const Task& task : tasks) {
        Bytes own = task.innerPeak;
        for (const AllocationId id : task.allocations)
            own += allocations[id].fromStart && allocations[id].toEnd ? 0 : allocations[id].size;
        for (const Overwrite& overwrite : task.overwrites) own -= allocations[overwrite.result].size;
        most = std::max(most, own);
    }
    return constant + most;
}

namespace {

class TaskGraphBuilder {
public:
    TaskGraphBuilder(const Problem& problem, const Precedence& precedence)
        : m_problem(problem),
          m_precedence(precedence),
          m_allocationOf(problem.graph.tensors.size()),
          m_inner(precedence.steps.size()) {
        m_graph.tasks.resize(precedence.steps.size());
    }

    TaskGraph build() {
        for (const TaskId id : m_graph.tasks.ids()) {
            m_graph.tasks[id].predecessors = m_precedence.predecessors[id];
            for (const TaskId earlier : m_precedence.predecessors[id]) m_graph.tasks[earlier].successors.push_back(id);
        }
        for (const Item& item : m_problem.items) addItem(item);
        for (const AllocationId id : m_graph.allocations.ids()) finish(id);
        for (const TaskId id : m_graph.tasks.ids()) {
            m_graph.tasks[id].innerPeak = sumOverSteps(m_inner[id].first, m_inner[id].second).peak;
            if (m_precedence.steps[id].length() == 1) addOverwrites(id);
        }
        return std::move(m_graph);
    }

private:
    const Tensor& tensor(TensorId id) const { return m_problem.graph.tensors[id]; }
    Bytes rounded(Bytes size) const { return alignUp(size, m_problem.document.options.alignmentInForce()); }

    AllocationId allocationOf(TensorId id) {
        std::vector<TensorId> path;
        while (!m_allocationOf[id]) {
            path.push_back(id);
            if (const auto base = tensor(id).details->viewOf) {
                id = *base;
            } else if (!m_problem.reuse.empty() && m_problem.reuse[id].kind == ReuseNote::Kind::View) {
                id = *m_problem.reuse[id].input;
            } else {
                m_allocationOf[id] =
                    m_graph.allocations.append({.size = rounded(sizeOf(tensor(id)).value_or(0)), .fromStart = true});
                m_extents.append({});
            }
        }
        for (const TensorId each : path) m_allocationOf[each] = m_allocationOf[id];
        return *m_allocationOf[id];
    }

    void addInner(TaskId task, Lifetime life, Bytes size) {
        const Step start = m_precedence.steps[task].first;
        m_inner[task].first.push_back({life.first - start, life.last - start});
        m_inner[task].second.push_back(size);
    }

    void addItem(const Item& item) {
        const auto id = item.origin.tensor();
        if (!id) {
            addInner(m_precedence.taskAt(item.life.first), item.life, rounded(item.size));
            return;
        }
        const AllocationId allocationId = allocationOf(*id);
        Allocation& allocation = m_graph.allocations[allocationId];
        Extent& extent = m_extents[allocationId];
        for (const auto ops : {m_problem.usage.writers(*id), m_problem.usage.readers(*id)}) {
            for (const OpId op : ops) allocation.users.push_back(m_precedence.taskAt(stepOf(op)));
        }
        const bool isIo = tensor(*id).role.has_value();
        const bool kept = isIo && m_problem.document.options.ioInForce() == IoMode::Kept;
        if (!m_problem.usage.writers(*id).empty() || tensor(*id).details->zeroed || tensor(*id).details->declaredIn)
            allocation.fromStart = false;
        extent.kept |= kept;
        allocation.toEnd |= kept || tensor(*id).role == Role::Output;
        extent.life = extent.life.joined(item.life);
    }

    void finish(AllocationId id) {
        Allocation& allocation = m_graph.allocations[id];
        const auto [life, kept] = m_extents[id];
        std::ranges::sort(allocation.users);
        allocation.users.erase(std::ranges::unique(allocation.users).begin(), allocation.users.end());
        if (allocation.size == 0 || (allocation.users.empty() && !allocation.toEnd)) allocation = {};
        if (!allocation.users.empty()) {
            allocation.fromStart |= kept || life.first < m_precedence.steps[allocation.users.front()].first;
            allocation.toEnd |= life.last > m_precedence.steps[allocation.users.back()].last;
        }
        if (allocation.users.size() == 1 && !allocation.fromStart && !allocation.toEnd &&
            m_precedence.steps[allocation.users[0]].length() > 1) {
            addInner(allocation.users.front(), life, allocation.size);
            allocation = {};
        }
        if (allocation.fromStart) m_graph.liveAtStart += allocation.size;
        for (const TaskId user : allocation.users) m_graph.tasks[user].allocations.push_back(id);
    }

    // The reuse notes tell which results run in place, or would in another order.
    void addOverwrites(TaskId id) {
        const Op& op = *opAt(m_problem.graph, m_precedence.steps[id].first);
        if (op.inPlace == InPlace::No) return;
        for (const TensorId result : op.outputs) {
            const ReuseNote::Kind kind = m_problem.reuse[result].kind;
            if (kind < ReuseNote::Kind::Carried || kind == ReuseNote::Kind::View || !m_allocationOf[result]) continue;
            Overwrite overwrite{.result = *m_allocationOf[result]};
            const Bytes size = m_graph.allocations[overwrite.result].size;
            for (const TensorId input : op.inputs) {
                const bool alike =
                    sizeOf(tensor(input)) == sizeOf(tensor(result)) && tensor(input).pool == tensor(result).pool;
                if (alike && m_allocationOf[input] && m_allocationOf[input] != overwrite.result &&
                    m_graph.allocations[*m_allocationOf[input]].size == size)
                    overwrite.inputs.push_back(*m_allocationOf[input]);
            }
            if (size > 0 && !overwrite.inputs.empty()) m_graph.tasks[id].overwrites.push_back(std::move(overwrite));
        }
    }

    struct Extent {
        Lifetime life{maxStep, 0};
        bool kept = false;
    };

    const Problem& m_problem;
    const Precedence& m_precedence;
    TaskGraph m_graph;
    IdVector<TensorId, std::optional<AllocationId>> m_allocationOf;
    IdVector<AllocationId, Extent> m_extents;
    IdVector<TaskId, std::pair<std::vector<Lifetime>, std::vector<Bytes>>> m_inner;  // What lives inside each task.
};

}  // namespace

TaskGraph taskGraphOf(const Problem& problem, const Precedence& precedence) {
    return TaskGraphBuilder(problem, precedence).build();
}

}  // namespace stowage::order
