#include "core/order/reorder.h"

#include "core/model/nesting.h"
#include "core/order/pool_peaks.h"

namespace stowage {
namespace {

using namespace order;

// This much work takes a second or two.
constexpr double usualWork = 120e6;

Edit editFor(const Document& document, const Precedence& precedence, const TaskOrder& order) {
    Edit edit;
    IdVector<OpId, OpId> newIds(document.ops.size());
    for (Step next = 0; const TaskId task : order) {
        const Lifetime steps = precedence.steps[task];
        const Step shift = next - steps.first;
        for (Step step = steps.first; step <= steps.last; ++step, ++next) {
            newIds[static_cast<OpId>(step)] = static_cast<OpId>(next);
            if (shift == 0) continue;
            Op op = *opAt(document, step);
            for (Region& region : op.regions) region.steps = {region.steps.first + shift, region.steps.last + shift};
            edit.replacedOps.emplace_back(static_cast<OpId>(next), std::move(op));
        }
    }
    for (const TensorId id : document.tensors.ids()) {
        const auto declaredIn = document.tensors[id].details->declaredIn;
        if (!declaredIn || newIds[declaredIn->op] == declaredIn->op) continue;
        Tensor tensor = document.tensors[id];
        tensor.details.set(&TensorDetails::declaredIn, Scope{newIds[declaredIn->op], declaredIn->region});
        edit.replaced.emplace_back(id, std::move(tensor));
    }
    return edit;
}

bool havePinsThatCollide(const Problem& problem) {
    std::vector<const Block*> pinned;
    for (const Block& block : problem.blocks) {
        if (block.pin && block.size > 0) pinned.push_back(&block);
    }
    std::ranges::sort(pinned, {}, [](const Block* block) { return block->life.first; });
    for (auto one = pinned.begin(); one != pinned.end(); ++one) {
        const Block& a = **one;
        for (auto other = one + 1; other != pinned.end() && (*other)->life.first <= a.life.last; ++other) {
            const Block& b = **other;
            if (a.pool == b.pool && *a.pin < *b.pin + b.size && *b.pin < *a.pin + a.size) return true;
        }
    }
    return false;
}

Bytes sumOfPoolPeaks(const Problem& problem) {
    return problem.pools.size() == 1 ? problem.live.peak : lowerBoundOf(problem);
}

// The search knows nothing of pins and capacities, so they are checked here. A pool may grow for the sake of the
// others, but not beyond a capacity of its own.
bool improvesOn(const Problem& after, const Problem& before) {
    const Options& options = before.document.options;
    const auto staysWithin = [&](const Pool& now, const Pool& earlier) {
        const std::string& name = before.document.pools[now.id];
        if (now.lowerBound <= earlier.lowerBound || !options.capacity.contains(name)) return true;
        const Bytes reserve = options.reserve.contains(name) ? options.reserve.at(name) : 0;
        return now.lowerBound <= options.capacity.at(name) - reserve;
    };
    return sumOfPoolPeaks(after) < sumOfPoolPeaks(before) && lowerBoundOf(after) <= lowerBoundOf(before) &&
           !havePinsThatCollide(after) && std::ranges::equal(after.pools, before.pools, staysWithin);
}

Result<LeastPeak> searchOrders(const Problem& problem, const Precedence& precedence, SearchBudget& budget) {
    if (problem.pools.size() == 1) return leastPeakOf(taskGraphOf(problem, precedence), budget);
    std::vector<TaskGraph> graphs;
    for (const Pool& pool : problem.pools) {
        Document alone = problem.document;
        alone.options.pool = alone.pools[pool.id];
        const auto part = buildProblem(std::move(alone));
        if (!part) return fail(part.error());
        graphs.push_back(taskGraphOf(*part, precedence));
    }
    TaskOrder given(precedence.steps.size());
    std::ranges::copy(precedence.steps.ids(), given.begin());
    SearchBudget share{budget.work / 4, budget.stop};
    TaskOrder ofAllTogether = leastPeakOf(taskGraphOf(problem, precedence), share).order;
    return leastSumOfPeaks(graphs, {std::move(given), std::move(ofAllTogether)}, budget);
}

}  // namespace

Result<Reordering> findOrder(const Document& document, double effort, const std::stop_token& stop) {
    const auto problem = buildProblem(document);
    const auto precedence =
        problem.and_then([](const Problem& built) { return precedenceOf(built, Kernels::StayWhole); });
    if (!precedence) return fail(precedence.error());
    SearchBudget budget{static_cast<std::int64_t>(usualWork * effort), stop};
    const auto least = searchOrders(*problem, *precedence, budget);
    if (!least) return fail(least.error());
    if (stop.stop_requested()) return cancelled();

    // The search works on a simplification, so the real peak has the last word.
    Reordering found{editFor(document, *precedence, least->order), sumOfPoolPeaks(*problem)};
    Document reordered = document;
    applyEdit(reordered, found.edit);
    if (const auto after = buildProblem(std::move(reordered)); after && improvesOn(*after, *problem)) {
        found.peak = sumOfPoolPeaks(*after);
    } else {
        found.edit = {};
    }
    // In another order, other ops would fuse.
    found.proved =
        found.peak == least->bound && precedence->allowsAll && document.options.reuseInForce() != ReuseLevel::Fusion;
    // Several pools divide the budget among their searches.
    found.isFinal = !budget.isSpent() && problem->pools.size() == 1;
    return found;
}

Result<OpMover> OpMover::of(const Document& document, OpId op) {
    if (!capabilitiesOf(document).hasDataFlow) return fail("this file does not say what its operators read and write");
    const auto problem = buildProblem(document);
    if (!problem) return fail(problem.error());
    auto precedence = precedenceOf(*problem, Kernels::MayBreak);
    if (!precedence) return fail(precedence.error());
    const TaskId task = precedence->taskAt(stepOf(op));
    if (const Step first = precedence->steps[task].first; first != stepOf(op))
        return fail("{} moves only with {}", inQuotes(document.ops[op].name), inQuotes(opAt(document, first)->name));
    return OpMover(document, std::move(*precedence), task);
}

OpMover::OpMover(Document document, Precedence precedence, TaskId task)
    : m_document(std::move(document)), m_precedence(std::move(precedence)), m_task(indexOf(task)), m_latest(m_task) {
    if (!m_precedence.predecessors[task].empty()) m_earliest = indexOf(m_precedence.predecessors[task].back()) + 1;
    while (m_latest + 1 < m_precedence.steps.size() &&
           !std::ranges::binary_search(m_precedence.predecessors[static_cast<TaskId>(m_latest + 1)], task))
        ++m_latest;
}

Step OpMover::stepAt(std::size_t position) const {
    const Lifetime other = m_precedence.steps[static_cast<TaskId>(position)];
    return position <= m_task ? other.first : other.last + 1 - m_precedence.steps[static_cast<TaskId>(m_task)].length();
}

// Rounds away from the op's present position, so that a move of one step always gets past a loop.
std::size_t OpMover::positionFor(Step step) const {
    std::size_t position = m_task;
    while (position < m_latest && stepAt(position) < step) ++position;
    while (position <= m_task && position > m_earliest && stepAt(position) > step) --position;
    return position;
}

Lifetime OpMover::range() const {
    return {stepAt(m_earliest), stepAt(m_latest)};
}

Step OpMover::landingFor(Step step) const {
    return stepAt(positionFor(step));
}

Edit OpMover::moveTo(Step step) const {
    const std::size_t position = positionFor(step);
    if (position == m_task) return {};
    TaskOrder order;
    for (const TaskId task : m_precedence.steps.ids()) {
        if (indexOf(task) != m_task) order.push_back(task);
    }
    order.insert(order.begin() + static_cast<std::ptrdiff_t>(position), static_cast<TaskId>(m_task));
    Edit edit = editFor(m_document, m_precedence, order);
    edit.options = m_document.options;
    edit.options->reorder.reset();  // A search on reopening would undo the move.
    edit.order = OpOrder::Rearranged;
    return edit;
}

}  // namespace stowage
