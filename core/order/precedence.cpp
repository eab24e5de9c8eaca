#include "core/order/precedence.h"

#include "core/model/nesting.h"
#include "core/model/views.h"

namespace stowage::order {
namespace {

Status refuseOverrides(const Document& document) {
    std::vector<std::string> names;
    for (const Tensor& tensor : document.tensors) {
        if (tensor.first || tensor.last) names.push_back(tensor.name);
    }
    if (names.empty()) return {};
    return fail("the operators cannot be reordered while {} {} steps of {} own", listedInQuotes(names, 5),
                names.size() == 1 ? "has" : "have", names.size() == 1 ? "its" : "their");
}

// For each tensor, the one that stands for its bytes: a view's base, or the owner of a block that an op must overwrite.
IdVector<TensorId, TensorId> keysOf(const Problem& problem, const Aliases& aliases) {
    IdVector<BlockId, bool> overwritten(problem.blocks.size());
    for (const Op& op : problem.graph.ops) {
        if (op.inPlace != InPlace::Required) continue;
        for (const TensorId result : op.outputs) {
            if (const auto item = findItem(problem, result)) overwritten[problem.items[*item].block] = true;
        }
    }
    IdVector<TensorId, TensorId> keys;
    keys.reserve(aliases.size());
    for (const Alias& alias : aliases) keys.append(alias.owner);
    for (const Item& item : problem.items) {
        if (overwritten[item.block])
            keys[*item.origin.tensor()] = *problem.items[problem.blocks[item.block].owner].origin.tensor();
    }
    return keys;
}

class DependencyFinder {
public:
    DependencyFinder(const Problem& problem, const Aliases& aliases, Precedence& precedence)
        : m_problem(problem), m_precedence(precedence), m_keys(keysOf(problem, aliases)), m_uses(m_keys.size()) {}

    void add(TaskId task) {
        m_task = task;
        m_predecessors = &m_precedence.predecessors[task];
        if (m_barrier) m_predecessors->push_back(*m_barrier);
        for (Step step = m_precedence.steps[task].first; step <= m_precedence.steps[task].last; ++step)
            add(*opAt(m_problem.graph, step));
        std::erase(*m_predecessors, task);
        std::ranges::sort(*m_predecessors);
        m_predecessors->erase(std::ranges::unique(*m_predecessors).begin(), m_predecessors->end());
    }

private:
    struct Uses {
        std::optional<TaskId> writer;
        std::vector<TaskId> readers;  // The tasks that have read it since that write.
    };

    void read(Uses& uses) {
        if (uses.writer) m_predecessors->push_back(*uses.writer);
        uses.readers.push_back(m_task);
    }

    void write(Uses& uses) {
        read(uses);
        m_predecessors->insert(m_predecessors->end(), uses.readers.begin(), uses.readers.end());
        uses = {.writer = m_task};
    }

    void add(const Op& op) {
        const auto isState = [&](TensorId id) { return m_problem.graph.tensors[m_keys[id]].role == Role::State; };
        const auto isOutside = [&](TensorId id) { return !findItem(m_problem, id); };
        const bool overwritesUnseen = op.inPlace == InPlace::Required && std::ranges::any_of(op.outputs, isOutside);
        for (const TensorId input : op.inputs) {
            if (overwritesUnseen) {
                write(m_uses[m_keys[input]]);
            } else {
                read(m_uses[m_keys[input]]);
            }
        }
        for (const TensorId output : op.outputs) {
            // Writes to separate parts of one tensor could go in any order.
            if (m_keys[output] != output && m_uses[m_keys[output]].writer) m_precedence.allowsAll = false;
            write(m_uses[m_keys[output]]);
        }
        if (op.outputs.empty() || std::ranges::any_of(op.inputs, isState) || std::ranges::any_of(op.outputs, isState))
            write(m_hiddenState);
        if (!op.barrier) return;
        for (std::size_t earlier = m_barrier ? indexOf(*m_barrier) : 0; earlier < indexOf(m_task); ++earlier)
            m_predecessors->push_back(static_cast<TaskId>(earlier));
        m_barrier = m_task;
    }

    const Problem& m_problem;
    Precedence& m_precedence;
    IdVector<TensorId, TensorId> m_keys;
    IdVector<TensorId, Uses> m_uses;
    Uses m_hiddenState;
    std::optional<TaskId> m_barrier;
    TaskId m_task{};
    std::vector<TaskId>* m_predecessors = nullptr;
};

}  // namespace

TaskId Precedence::taskAt(Step step) const {
    return static_cast<TaskId>(std::ranges::lower_bound(steps, step, {}, &Lifetime::last) - steps.begin());
}

Result<Precedence> precedenceOf(const Problem& problem, Kernels kernels) {
    const LoweredGraph& graph = problem.graph;
    const auto aliases = refuseOverrides(problem.document).and_then([&] { return resolveViews(graph); });
    if (!aliases) return fail(aliases.error());

    Precedence precedence;
    for (Step step = 0; step < std::ssize(graph.ops); step = precedence.steps.back().last + 1) {
        const auto op = static_cast<OpId>(step);
        const Lifetime own = spanOf(graph, op);
        precedence.steps.append(kernels == Kernels::StayWhole ? own.joined(problem.fusion.kernelOf(op)) : own);
        if (precedence.steps.back().length() > 1) precedence.allowsAll = false;
    }
    precedence.predecessors.resize(precedence.steps.size());
    DependencyFinder finder(problem, *aliases, precedence);
    for (const TaskId task : precedence.steps.ids()) finder.add(task);
    return precedence;
}

}  // namespace stowage::order
