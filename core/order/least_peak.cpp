#include "core/order/least_peak.h"

#include <queue>
#include <ranges>

namespace stowage::order {
namespace {

TaskOrder givenOrder(const TaskGraph& graph) {
    TaskOrder order(graph.tasks.size());
    std::ranges::copy(graph.tasks.ids(), order.begin());
    return order;
}

// Completes an order by putting each missing task just before the first task that needs it.
TaskOrder completed(const TaskGraph& graph, TaskOrder partial) {
    const TaskOrder all = givenOrder(graph);
    partial.insert(partial.end(), all.begin(), all.end());
    TaskOrder order;
    TaskSet placed(graph.tasks.size());
    std::vector<TaskId> pending(partial.rbegin(), partial.rend());
    while (!pending.empty()) {
        const TaskId task = pending.back();
        const auto& predecessors = graph.tasks[task].predecessors;
        const std::size_t size = pending.size();
        std::ranges::copy_if(std::views::reverse(predecessors), std::back_inserter(pending),
                             [&](TaskId each) { return !placed.contains(each); });
        if (pending.size() > size) continue;
        pending.pop_back();
        if (placed.contains(task)) continue;
        placed.toggle(task);
        order.push_back(task);
    }
    return order;
}

// Runs one branch after another. On graphs too wide for even one pass of the beam, this is the only other order tried.
TaskOrder depthFirstOrder(const TaskGraph& graph) {
    TaskOrder ends = givenOrder(graph);
    std::erase_if(ends, [&](TaskId task) { return !graph.tasks[task].successors.empty(); });
    return completed(graph, std::move(ends));
}

// The search for one section's order. At each beam width, it bisects the limit on the peak.
class SectionSearch {
public:
    explicit SectionSearch(const Section& section)
        : m_section(section),
          m_best(givenOrder(section.graph)),
          m_givenPeak(section.graph.peakOf(m_best)),
          m_peak(m_givenPeak) {
        if (TaskOrder deep = depthFirstOrder(section.graph); section.graph.peakOf(deep) < m_peak) {
            m_best = std::move(deep);
            m_peak = section.graph.peakOf(m_best);
        }
    }

    Bytes peak() const { return m_peak; }

    // Makes one attempt to lower the peak. There is no gain in going below `bound`, which it raises where it can.
    void advance(Bytes& bound, SearchBudget& budget) {
        constexpr std::size_t widening = 4;
        m_worthTrying = std::max(m_worthTrying, bound);
        if (m_worthTrying >= m_peak) {
            m_width *= widening;
            m_worthTrying = bound;
            m_hasGained = false;
        }
        // Most widths gain nothing, and the mildest limit shows that at once.
        const Bytes limit = m_hasGained ? m_worthTrying + (m_peak - 1 - m_worthTrying) / 2 : m_peak - 1;
        BeamResult result = orderWithin(m_section.graph, limit, m_width, budget);
        if (result.order) {
            m_best = std::move(*result.order);
            m_peak = m_section.graph.peakOf(m_best);
            m_hasGained = true;
        } else {
            m_worthTrying = result.leastRefused;
            if (result.exhaustive) bound = std::max(bound, result.leastRefused);
        }
    }

    void appendTo(TaskOrder& order, Bytes overallPeak) const {
        for (const TaskId task : m_givenPeak <= overallPeak ? givenOrder(m_section.graph) : m_best)
            order.push_back(m_section.tasks[indexOf(task)]);
    }

private:
    const Section& m_section;
    TaskOrder m_best;
    Bytes m_givenPeak;
    Bytes m_peak;
    std::size_t m_width = 1;
    Bytes m_worthTrying = 0;  // Lower limits have failed at this width.
    bool m_hasGained = false;
};

}  // namespace

LeastPeak leastPeakOf(const TaskGraph& graph, SearchBudget& budget) {
    const std::vector<Section> sections = sectionsOf(graph);
    std::vector<SectionSearch> searches(sections.begin(), sections.end());
    std::priority_queue<std::pair<Bytes, std::size_t>> highest;
    LeastPeak least;
    for (std::size_t index = 0; index < sections.size(); ++index) {
        highest.emplace(searches[index].peak(), index);
        least.bound = std::max(least.bound, sections[index].graph.lowerBound());
    }
    while (!highest.empty() && highest.top().first > least.bound && !budget.isSpent()) {
        const std::size_t index = highest.top().second;
        highest.pop();
        searches[index].advance(least.bound, budget);
        highest.emplace(searches[index].peak(), index);
    }
    for (const SectionSearch& search : searches) search.appendTo(least.order, highest.top().first);
    least.order = completed(graph, std::move(least.order));
    return least;
}

}  // namespace stowage::order
