#include "core/order/workload.h"

#include <numeric>
#include <ranges>

namespace stowage::order {

Effect Workload::effectOf(TaskId id, const TaskSet& done) const {
    const auto isDone = [&](TaskId user) { return done.contains(user); };
    const auto begins = [&](const Buffer& buffer) {
        return !buffer.fromStart && std::ranges::none_of(buffer.users, isDone);
    };
    const auto ends = [&](const Buffer& buffer) {
        const auto isThrough = [&](TaskId user) { return user == id || isDone(user); };
        return !buffer.toEnd && std::ranges::all_of(std::views::reverse(buffer.users), isThrough);
    };
    const Task& task = tasks[id];
    Effect effect{.during = task.transient};
    for (const BufferId each : task.buffers) {
        const Buffer& buffer = buffers[each];
        if (begins(buffer)) {
            effect.during += buffer.size;
            effect.after += buffer.size;
        }
        if (ends(buffer)) effect.after -= buffer.size;
    }
    for (const auto& [result, inputs] : task.overwrites) {
        const auto gives = [&](BufferId input) { return ends(buffers[input]); };
        if (begins(buffers[result]) && std::ranges::any_of(inputs, gives)) effect.during -= buffers[result].size;
    }
    return effect;
}

Bytes Workload::peakOf(const Order& order) const {
    TaskSet done(tasks.size());
    Bytes live = liveAtStart;
    Bytes peak = 0;
    for (const TaskId task : order) {
        const Effect effect = effectOf(task, done);
        peak = std::max(peak, live + effect.during);
        live += effect.after;
        done.toggle(task);
    }
    return peak;
}

Bytes Workload::floor() const {
    // Bytes that are live at the start and belong to no buffer that ends are live throughout.
    Bytes constant = liveAtStart;
    Bytes atEnd = 0;
    for (const Buffer& buffer : buffers) {
        if (buffer.fromStart && !buffer.toEnd) constant -= buffer.size;
        if (!buffer.fromStart && buffer.toEnd) atEnd += buffer.size;
    }
    Bytes most = atEnd;
    for (const Task& task : tasks) {
        Bytes own = task.transient;
        for (const BufferId id : task.buffers) own += buffers[id].fromStart && buffers[id].toEnd ? 0 : buffers[id].size;
        for (const Overwrite& overwrite : task.overwrites) own -= buffers[overwrite.result].size;
        most = std::max(most, own);
    }
    return constant + most;
}

namespace {

class WorkloadBuilder {
public:
    WorkloadBuilder(const Problem& problem, const Precedence& precedence)
        : m_problem(problem),
          m_precedence(precedence),
          m_bufferOf(problem.graph.tensors.size()),
          m_inner(precedence.steps.size()) {
        m_workload.tasks.resize(precedence.steps.size());
    }

    Workload build() {
        for (const TaskId id : m_workload.tasks.ids()) {
            m_workload.tasks[id].before = m_precedence.before[id];
            for (const TaskId earlier : m_precedence.before[id]) m_workload.tasks[earlier].after.push_back(id);
        }
        for (const Item& item : m_problem.items) addItem(item);
        for (const BufferId id : m_workload.buffers.ids()) settle(id);
        for (const TaskId id : m_workload.tasks.ids()) {
            m_workload.tasks[id].transient = sumOverSteps(m_inner[id].first, m_inner[id].second).peak;
            if (m_precedence.steps[id].length() == 1) addOverwrites(id);
        }
        return std::move(m_workload);
    }

private:
    const Tensor& tensor(TensorId id) const { return m_problem.graph.tensors[id]; }
    Bytes rounded(Bytes size) const { return alignUp(size, m_problem.document.options.alignmentInForce()); }

    BufferId bufferOf(TensorId id) {
        std::vector<TensorId> path;
        while (!m_bufferOf[id]) {
            path.push_back(id);
            if (const auto base = tensor(id).details->viewOf) {
                id = *base;
            } else if (!m_problem.reuse.empty() && m_problem.reuse[id].kind == ReuseNote::Kind::View) {
                id = *m_problem.reuse[id].input;
            } else {
                m_bufferOf[id] =
                    m_workload.buffers.append({.size = rounded(sizeOf(tensor(id)).value_or(0)), .fromStart = true});
                m_facts.append({});
            }
        }
        for (const TensorId each : path) m_bufferOf[each] = m_bufferOf[id];
        return *m_bufferOf[id];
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
        const BufferId bufferId = bufferOf(*id);
        Buffer& buffer = m_workload.buffers[bufferId];
        Facts& facts = m_facts[bufferId];
        for (const auto ops : {m_problem.usage.writers(*id), m_problem.usage.readers(*id)}) {
            for (const OpId op : ops) buffer.users.push_back(m_precedence.taskAt(stepOf(op)));
        }
        const bool isIo = tensor(*id).role.has_value();
        const bool kept = isIo && m_problem.document.options.ioInForce() == IoMode::Kept;
        if (!m_problem.usage.writers(*id).empty() || tensor(*id).details->zeroed || tensor(*id).details->declaredIn)
            buffer.fromStart = false;
        facts.isGiven = facts.isGiven || kept;
        buffer.toEnd = buffer.toEnd || kept || tensor(*id).role == Role::Output;
        facts.life = facts.life.joined(item.life);
    }

    void settle(BufferId id) {
        Buffer& buffer = m_workload.buffers[id];
        const auto [life, isGiven] = m_facts[id];
        std::ranges::sort(buffer.users);
        buffer.users.erase(std::ranges::unique(buffer.users).begin(), buffer.users.end());
        if (buffer.size == 0 || (buffer.users.empty() && !buffer.toEnd)) buffer = {};
        if (!buffer.users.empty()) {
            buffer.fromStart =
                buffer.fromStart || isGiven || life.first < m_precedence.steps[buffer.users.front()].first;
            buffer.toEnd = buffer.toEnd || life.last > m_precedence.steps[buffer.users.back()].last;
        }
        if (buffer.users.size() == 1 && !buffer.fromStart && !buffer.toEnd &&
            m_precedence.steps[buffer.users[0]].length() > 1) {
            addInner(buffer.users.front(), life, buffer.size);
            buffer = {};
        }
        if (buffer.fromStart) m_workload.liveAtStart += buffer.size;
        for (const TaskId user : buffer.users) m_workload.tasks[user].buffers.push_back(id);
    }

    // The reuse pass has said which results only the order keeps from overwriting an input.
    void addOverwrites(TaskId id) {
        const Op& op = *opAt(m_problem.graph, m_precedence.steps[id].first);
        for (const TensorId result : op.inPlace == InPlace::No ? std::span<const TensorId>() : op.outputs) {
            const ReuseNote::Kind kind = m_problem.reuse[result].kind;
            if (kind < ReuseNote::Kind::Carried || kind == ReuseNote::Kind::View || !m_bufferOf[result]) continue;
            Overwrite overwrite{.result = *m_bufferOf[result]};
            const Bytes size = m_workload.buffers[overwrite.result].size;
            for (const TensorId input : op.inputs) {
                const bool alike =
                    sizeOf(tensor(input)) == sizeOf(tensor(result)) && tensor(input).pool == tensor(result).pool;
                if (alike && m_bufferOf[input] && m_bufferOf[input] != overwrite.result &&
                    m_workload.buffers[*m_bufferOf[input]].size == size)
                    overwrite.inputs.push_back(*m_bufferOf[input]);
            }
            if (size > 0 && !overwrite.inputs.empty()) m_workload.tasks[id].overwrites.push_back(std::move(overwrite));
        }
    }

    struct Facts {
        Lifetime life{maxStep, 0};
        bool isGiven = false;
    };

    const Problem& m_problem;
    const Precedence& m_precedence;
    Workload m_workload;
    IdVector<TensorId, std::optional<BufferId>> m_bufferOf;
    IdVector<BufferId, Facts> m_facts;
    IdVector<TaskId, std::pair<std::vector<Lifetime>, std::vector<Bytes>>> m_inner;
};

}  // namespace

Workload workloadOf(const Problem& problem, const Precedence& precedence) {
    return WorkloadBuilder(problem, precedence).build();
}

}  // namespace stowage::order
